global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - rules.yml

scrape_configs:
  # The rules expect this job name. Each address that the DNS name resolves to is a node.
  - job_name: hookline
    dns_sd_configs:
      - names: [hookline]
        type: A
        port: 9464

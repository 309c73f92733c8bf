# make .env                                    once: generates the secrets
# docker compose up -d                         Hookline on localhost:8080
# docker compose --profile monitoring up -d    also Grafana on :3000 and Prometheus on :9090
name: hookline

services:
  hookline:
    build: .
    restart: unless-stopped
    depends_on:
      postgres: { condition: service_healthy }
    # Any other setting goes in .env too.
    env_file: .env
    environment:
      DATABASE_URL: postgres://hookline:${POSTGRES_PASSWORD:?run make .env}@postgres/hookline?sslmode=disable
      HOOKLINE_ENCRYPTION_KEYS: ${HOOKLINE_ENCRYPTION_KEYS:?run make .env}
      HOOKLINE_PUBLIC_URL: ${HOOKLINE_PUBLIC_URL:-http://localhost:8080}
    # Loopback only: the public reaches it through a proxy that speaks TLS.
    ports: ["127.0.0.1:8080:8080"]
    # An attempt in flight may take 30 seconds.
    stop_grace_period: 60s
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  postgres:
    image: postgres:18
    restart: unless-stopped
    command: >-
      postgres -c max_connections=200 -c shared_buffers=512MB -c max_wal_size=4GB -c random_page_cost=1.1 -c jit=off
      -c autovacuum_naptime=15s -c autovacuum_vacuum_cost_limit=2000
    environment:
      POSTGRES_USER: hookline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run make .env}
    volumes: ["postgres:/var/lib/postgresql"]
    shm_size: 256mb
    stop_grace_period: 60s
    # Over TCP, since the image's first, temporary server answers on the socket.
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, hookline]
      interval: 2s
      start_period: 2m

  prometheus:
    image: prom/prometheus:v3.5.0
    profiles: [monitoring]
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.1.0
    profiles: [monitoring]
    restart: unless-stopped
    depends_on: [prometheus]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run make .env}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana

volumes:
  postgres:
  prometheus:
  grafana:

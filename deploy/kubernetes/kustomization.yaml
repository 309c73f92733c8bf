# Needs a PostgreSQL, and a secret named hookline that contains DATABASE_URL and HOOKLINE_ENCRYPTION_KEYS.
# See docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - disruption-budget.yaml
  - autoscaler.yaml
images:
  - name: hookline
    newName: registry.example/hookline # where you pushed the image
    newTag: 0.1.0
configMapGenerator:
  - name: hookline
    literals:
      - HOOKLINE_PUBLIC_URL=https://hookline.example

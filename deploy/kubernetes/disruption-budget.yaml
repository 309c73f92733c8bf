apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: hookline
spec:
  maxUnavailable: 1
  # While the database is unavailable no pod is ready, and that should not block a drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: hookline }

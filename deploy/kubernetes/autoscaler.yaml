# Scales on CPU, not on backlog: a backlog usually means a slow endpoint, which more pods would not fix.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: hookline
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: hookline }
  minReplicas: 2
  # The database needs 20 connections for each of these pods, and for one more during a rollout.
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 70 }

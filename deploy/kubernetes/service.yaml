# Metrics are scraped from each pod, and are not exposed by this service.
apiVersion: v1
kind: Service
metadata:
  name: hookline
spec:
  selector: { app.kubernetes.io/name: hookline }
  ports:
    - { name: http, port: 80, targetPort: http }

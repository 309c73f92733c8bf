apiVersion: apps/v1
kind: Deployment
metadata:
  name: hookline
spec:
  # The autoscaler sets the replicas.
  selector:
    matchLabels: { app.kubernetes.io/name: hookline }
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  template:
    metadata:
      labels: { app.kubernetes.io/name: hookline }
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      automountServiceAccountToken: false
      # A service named hookline would otherwise fill the environment with HOOKLINE_* variables.
      enableServiceLinks: false
      # An attempt in flight may take 30 seconds.
      terminationGracePeriodSeconds: 65
      dnsConfig:
        # With the default of 5, each endpoint's name is first tried under every cluster domain.
        options: [{ name: ndots, value: "1" }]
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: hookline }
      containers:
        - name: hookline
          image: hookline
          envFrom:
            - configMapRef: { name: hookline }
            - secretRef: { name: hookline }
          ports:
            - { name: http, containerPort: 8080 }
            - { name: metrics, containerPort: 9464 }
          # A first start may have migrations to run.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 300
          # /healthz ignores the database, so that its outage restarts no pod.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          lifecycle:
            # Requests keep arriving until every proxy has removed the terminating pod from its endpoints.
            preStop:
              sleep: { seconds: 5 }
          resources:
            requests: { cpu: "1", memory: 512Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }

apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: taintkeeper
  namespace: taintkeeper-system
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: taintkeeper
      app.kubernetes.io/component: metrics
  endpoints:
  - port: metrics
    scheme: https
    interval: 30s
    # Each replica signs its own certificate. So Prometheus sends it a token that can only read metrics, not its own.
    tlsConfig:
      insecureSkipVerify: true
    authorization:
      credentials:
        name: taintkeeper-scraper
        key: token
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: taintkeeper-scraper
  namespace: taintkeeper-system
automountServiceAccountToken: false
---
apiVersion: v1
kind: Secret
metadata:
  name: taintkeeper-scraper
  namespace: taintkeeper-system
  annotations:
    kubernetes.io/service-account.name: taintkeeper-scraper
type: kubernetes.io/service-account-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: taintkeeper-scraper
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: taintkeeper-metrics-reader
subjects:
- kind: ServiceAccount
  name: taintkeeper-scraper
  namespace: taintkeeper-system

apiVersion: v1
kind: Service
metadata:
  name: taintkeeper-webhook
  namespace: taintkeeper-system
spec:
  selector:
    app.kubernetes.io/name: taintkeeper
  ports:
  - name: webhook
    port: 443
    targetPort: 9443
---
apiVersion: v1
kind: Service
metadata:
  name: taintkeeper-metrics
  namespace: taintkeeper-system
  labels:
    app.kubernetes.io/component: metrics
spec:
  selector:
    app.kubernetes.io/name: taintkeeper
  ports:
  - name: metrics
    port: 8443
    targetPort: metrics

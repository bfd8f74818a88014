apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: taintkeeper
  namespace: taintkeeper-system
spec:
  maxUnavailable: 1
  # A broken operator must not hold up someone else's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: taintkeeper

apiVersion: taintkeeper.io/v1alpha1
kind: NodeTaintLease
metadata:
  name: dedicated-5afb8c
spec:
  nodeSelector:
    matchExpressions:
    - key: zone
      operator: NotIn
      values:
      - b
    matchLabels:
      pool: gpu
  owner: ml
  permanent: true
  reason: Training
  taints:
  - effect: NoSchedule
    key: dedicated
    value: "true"

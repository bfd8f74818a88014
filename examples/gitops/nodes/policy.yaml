apiVersion: taintkeeper.io/v1alpha1
kind: TaintPolicy
metadata:
  name: cluster
spec:
  maxUnavailable: 25%
  staleTaints:
  - {keys: [tmp.example.com/*], olderThan: 24h, action: Remove}

apiVersion: taintkeeper.io/v1alpha1
kind: TolerationPolicy
metadata: {name: gpu-pool}
spec:
  owner: ml-platform
  reason: GPUs are for training
  namespaceSelector: {matchLabels: {team: ml}}
  tolerations: [{key: dedicated, value: gpu, effect: NoSchedule}]
  placement: {nodeSelector: {matchLabels: {pool: gpu}}, mode: Required}
  exclusive: {action: Deny}
---
apiVersion: taintkeeper.io/v1alpha1
kind: TaintPolicy
metadata: {name: cluster}
spec:
  maxUnavailable: 20%
  staleTaints:
  - {keys: [debug], olderThan: 2w, action: Remove}
  orphanedTolerations:
  - {keys: [old-pool], olderThan: 7d, action: Remove}

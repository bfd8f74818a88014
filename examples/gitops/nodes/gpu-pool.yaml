apiVersion: taintkeeper.io/v1alpha1
kind: NodeTaintLease
metadata:
  name: gpu-pool
spec:
  owner: ml-platform
  reason: GPUs are for training
  nodeSelector:
    matchLabels: {pool: gpu}
  taints:
  - {key: dedicated, value: gpu, effect: NoSchedule}
  permanent: true
---
apiVersion: taintkeeper.io/v1alpha1
kind: TolerationPolicy
metadata:
  name: gpu-pool
spec:
  owner: ml-platform
  reason: GPUs are for training
  namespaceSelector:
    matchLabels: {team: ml}
  tolerations:
  - {key: dedicated, value: gpu, effect: NoSchedule}
  placement:
    nodeSelector:
      matchLabels: {pool: gpu}

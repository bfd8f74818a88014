# What the console's forms begin with. Each is harmless if created unchanged, since nothing carries its labels.
apiVersion: taintkeeper.io/v1alpha1
kind: NodeTaintLease
metadata:
  name: bad-disk
spec:
  owner: storage-sre
  reason: Replace a disk
  nodeSelector:
    matchLabels: {example.com/bad-disk: "true"}
  taints:
  - {key: example.com/bad-disk, effect: NoExecute}
  cordon: true
  duration: 4h
---
apiVersion: taintkeeper.io/v1alpha1
kind: MaintenanceWindow
metadata:
  name: patch-workers
spec:
  owner: platform
  reason: Weekly kernel patches
  nodeSelector:
    matchLabels: {example.com/pool: workers}
  schedule: {cron: "0 22 * * SAT", timeZone: UTC, duration: 6h}
  work: {doneWhen: Manual}
---
apiVersion: taintkeeper.io/v1alpha1
kind: TaintPolicy
metadata:
  name: cluster
spec:
  maxUnavailable: 33%
---
apiVersion: taintkeeper.io/v1alpha1
kind: TolerationPolicy
metadata:
  name: gpu-pool
spec:
  owner: ml-platform
  reason: GPUs are for training
  namespaceSelector:
    matchLabels: {example.com/team: ml}
  tolerations:
  - {key: example.com/dedicated, value: gpu, effect: NoSchedule}

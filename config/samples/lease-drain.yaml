# What kubectl drain does, with an owner: DaemonSet pods stay, and the node is cordoned.
# If the work overruns, the node stays closed and the lease turns Overdue.
apiVersion: taintkeeper.io/v1alpha1
kind: NodeTaintLease
metadata:
  name: firmware
spec:
  owner: hardware
  reason: Update the NIC firmware
  nodeNames: [worker-2]
  taints:
  - {key: taintkeeper.io/maintenance, effect: NoExecute}
  cordon: true
  duration: 2h
  onExpiry: Hold
  eviction: {mode: Drain, timeout: 30m}

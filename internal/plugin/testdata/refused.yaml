apiVersion: taintkeeper.io/v1alpha1
kind: NodeTaintLease
metadata: {name: bad-disk}
spec:
  owner: storage-sre
  reason: Replace NVMe
  nodeNames: [worker-3]
  taints: [{key: bad-disk, effect: NoSchedule}]
  duration: 4 hours
  cordoned: true

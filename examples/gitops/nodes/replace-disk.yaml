# A drain in Git needs a fixed time, so that it does not run again whenever the object is made again.
# This one is over. It stays as a record, and does nothing.
apiVersion: taintkeeper.io/v1alpha1
kind: NodeTaintLease
metadata:
  name: replace-disk
spec:
  owner: storage-sre
  reason: Replace NVMe, INC-4211
  nodeNames: [worker-3]
  taints:
  - {key: example.com/bad-disk, effect: NoExecute}
  cordon: true
  startTime: "2025-03-01T08:00:00Z"
  duration: 4h

# Empties worker-3 within its pods' budgets and tolerationSeconds, and gives it back after four hours.
apiVersion: taintkeeper.io/v1alpha1
kind: NodeTaintLease
metadata:
  name: bad-disk
spec:
  owner: storage-sre
  reason: Replace NVMe, INC-4211
  nodeNames: [worker-3]
  taints:
  - {key: example.com/bad-disk, value: nvme0, effect: NoExecute}
  duration: 4h

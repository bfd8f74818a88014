apiVersion: taintkeeper.io/v1alpha1
kind: NodeTaintLease
metadata: {name: rack-7}
spec:
  owner: datacentre
  reason: Move rack 7
  nodeNames: [worker-2]
  taints:
  - {key: taintkeeper.io/maintenance, effect: NoExecute}
  cordon: true
  duration: 2h
  eviction: {mode: Drain}

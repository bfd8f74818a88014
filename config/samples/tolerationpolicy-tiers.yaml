# How long pods stay on a node that is down, by their namespace's tier label. The default is 300 seconds.
apiVersion: taintkeeper.io/v1alpha1
kind: TolerationPolicy
metadata:
  name: tier-core
spec:
  owner: platform
  reason: Core services wait for their node to come back
  namespaceSelector:
    matchLabels: {tier: core}
  tolerations:
  - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute}
  - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute}
---
apiVersion: taintkeeper.io/v1alpha1
kind: TolerationPolicy
metadata:
  name: tier-business
spec:
  owner: platform
  reason: Business services ride out a reboot
  namespaceSelector:
    matchLabels: {tier: business}
  tolerations:
  - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 600}
  - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 600}
---
apiVersion: taintkeeper.io/v1alpha1
kind: TolerationPolicy
metadata:
  name: tier-batch
spec:
  owner: platform
  reason: Batch work starts again elsewhere
  namespaceSelector:
    matchLabels: {tier: batch}
  tolerations:
  - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 120}
  - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 120}

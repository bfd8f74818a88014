apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: taintkeeper
  namespace: flux-system
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./operator
  interval: 10m
  prune: true
  wait: true
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: nodes
  namespace: flux-system
spec:
  dependsOn:
  - name: taintkeeper
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./nodes
  interval: 10m
  # With prune, removing a lease from Git releases its nodes.
  prune: true
  # No wait: a window is in progress for as long as it rolls. Name what must be healthy instead.
  healthChecks:
  - {apiVersion: taintkeeper.io/v1alpha1, kind: NodeTaintLease, name: gpu-pool}
  - {apiVersion: taintkeeper.io/v1alpha1, kind: TolerationPolicy, name: gpu-pool}

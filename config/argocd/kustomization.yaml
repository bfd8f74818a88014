# A component for the kustomization that installs Argo CD itself. It adds our health checks to argocd-cm.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator:
- name: argocd-cm
  behavior: merge
  options:
    disableNameSuffixHash: true
  files:
  - resource.customizations.health.taintkeeper.io_MaintenanceWindow=health.lua
  - resource.customizations.health.taintkeeper.io_NodeTaintLease=health.lua
  - resource.customizations.health.taintkeeper.io_TaintPolicy=health.lua
  - resource.customizations.health.taintkeeper.io_TolerationPolicy=health.lua

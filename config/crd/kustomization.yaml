apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- bases/taintkeeper.io_nodetaintleases.yaml
- bases/taintkeeper.io_taintpolicies.yaml
- bases/taintkeeper.io_maintenancewindows.yaml
- bases/taintkeeper.io_tolerationpolicies.yaml

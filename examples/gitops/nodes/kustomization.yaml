apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- policy.yaml
- gpu-pool.yaml
- patch-workers.yaml
- replace-disk.yaml

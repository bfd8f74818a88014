apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
# Your clone of Taintkeeper. Pin a tag or a commit in place of main.
- https://git.example.com/platform/taintkeeper//config/default?ref=main
images:
- name: registry.example.com/taintkeeper/taintkeeper
  # What you gave make push as REGISTRY, with /taintkeeper after it.
  newName: registry.example.com/platform/taintkeeper

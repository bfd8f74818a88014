# Lets windows' Jobs reach the host, as a reboot or a package upgrade must.
# Whoever can then write a CronJob or a pod in taintkeeper-work is root on every node.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- patch: |
    apiVersion: v1
    kind: Namespace
    metadata:
      name: taintkeeper-work
      labels:
        pod-security.kubernetes.io/enforce: privileged

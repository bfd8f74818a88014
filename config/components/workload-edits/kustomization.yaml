# Lets clean-up edit the pod templates of workloads, which a Remove rule in orphanedTolerations needs.
# Whoever can edit a template can run any pod in its namespace, so this is off unless you add it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
- role.yaml
- role_binding.yaml

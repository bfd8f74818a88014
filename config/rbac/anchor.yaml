# Grants nothing. It owns the webhook, the admission policies and the certificate that the operator registers,
# so that an uninstall takes them along. Without it the operator registers nothing.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: taintkeeper-anchor

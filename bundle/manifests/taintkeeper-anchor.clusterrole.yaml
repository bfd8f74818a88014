# Generated from config/ by make generate. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: taintkeeper-anchor
  labels:
    app.kubernetes.io/name: taintkeeper
    olm.owner: taintkeeper.v0.1.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: taintkeeper-system

apiVersion: v1
kind: Namespace
metadata:
  name: taintkeeper-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
# With no target namespaces, this selects the AllNamespaces mode.
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata:
  name: taintkeeper
  namespace: taintkeeper-system
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: taintkeeper
  namespace: taintkeeper-system
spec:
  name: taintkeeper
  channel: candidate
  source: taintkeeper
  sourceNamespace: openshift-marketplace

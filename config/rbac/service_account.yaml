apiVersion: v1
kind: ServiceAccount
metadata:
  name: taintkeeper
  namespace: taintkeeper-system

apiVersion: v1
kind: Namespace
metadata:
  name: taintkeeper-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
# Windows run their Jobs here. Work that needs the host also needs components/privileged-work.
apiVersion: v1
kind: Namespace
metadata:
  name: taintkeeper-work
  labels:
    pod-security.kubernetes.io/enforce: baseline

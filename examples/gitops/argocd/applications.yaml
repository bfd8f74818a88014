apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: taintkeeper
  namespace: argocd
spec:
  project: default
  source: {repoURL: "https://git.example.com/platform/cluster", targetRevision: main, path: operator}
  destination: {server: "https://kubernetes.default.svc"}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: nodes
  namespace: argocd
spec:
  project: default
  source: {repoURL: "https://git.example.com/platform/cluster", targetRevision: main, path: nodes}
  destination: {server: "https://kubernetes.default.svc"}
  syncPolicy:
    # With prune, removing a lease from Git releases its nodes.
    automated: {prune: true, selfHeal: true}
    # The first sync may come before the other application has brought the CRDs.
    retry: {limit: 10}

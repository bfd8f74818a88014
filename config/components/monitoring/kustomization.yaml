# Needs the Prometheus Operator's CRDs, which is why config/default leaves it out. See docs/monitoring.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
- scrape.yaml
- rules.yaml
configMapGenerator:
- name: taintkeeper-dashboard
  namespace: taintkeeper-system
  files:
  - taintkeeper.json=dashboard.json
  options:
    disableNameSuffixHash: true
    labels:
      grafana_dashboard: "1"

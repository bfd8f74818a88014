# The cluster's limits and clean-up rules. This one removes forgotten temporary taints, and only reports the rest.
apiVersion: taintkeeper.io/v1alpha1
kind: TaintPolicy
metadata:
  name: cluster
spec:
  maxUnavailable: 33%
  blackouts:
  - {startTime: "2027-12-20T00:00:00Z", endTime: "2028-01-04T00:00:00Z", reason: Year-end freeze}
  expectedTaints: [batch.example.com/*]
  staleTaints:
  - {keys: [tmp.example.com/*], olderThan: 24h, action: Remove}
  - {keys: ["*"], olderThan: 3d, action: Report}
  orphanedTolerations:
  # Remove restarts pods, and needs the role in config/components/workload-edits.
  - keys: [old-pool]
    namespaceSelector: {matchLabels: {env: dev}}
    olderThan: 7d
    action: Report

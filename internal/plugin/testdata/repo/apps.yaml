# The shop's applications.
apiVersion: apps/v1
kind: Deployment
metadata: {name: trainer, namespace: shop}
spec:
  template:
    spec:
      nodeSelector: {pool: gpu}
      tolerations:
      - key: dedicated
        value: GPU # the pool
        effect: NoSchedule
      - key: old-pool
        operator: Exists
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report, namespace: shop}
spec:
  jobTemplate:
    spec:
      template:
        spec:
          tolerations:
          - {key: dedicated, operator: Exists, value: gpu}

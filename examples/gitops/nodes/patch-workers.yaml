apiVersion: taintkeeper.io/v1alpha1
kind: MaintenanceWindow
metadata:
  name: patch-workers
spec:
  owner: platform
  reason: Weekly kernel patches
  nodeSelector:
    matchLabels: {pool: workers}
  schedule: {cron: "0 22 * * SAT", timeZone: Europe/Berlin, duration: 6h}
  work: {doneWhen: Rebooted, timeout: 45m}

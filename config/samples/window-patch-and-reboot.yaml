# Every Saturday night, patch and reboot the workers: two at a time, zone by zone, and not while anything is paging.
# The gate needs the operator's --prometheus-url.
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
  blackouts:
  - {startTime: "2027-12-20T00:00:00Z", endTime: "2028-01-04T00:00:00Z", reason: Year-end freeze}
  rollout: {maxUnavailable: 2, topologyKey: topology.kubernetes.io/zone, soak: 2m, onFailure: Halt}
  work: {doneWhen: Rebooted, cronJobName: patch-and-reboot, timeout: 45m}
  gates:
  - name: no-pages
    prometheus: {query: 'ALERTS{severity="page",alertstate="firing"}'}
---
# The template of each node's Job, for Debian and Ubuntu hosts. Its pod is privileged, so the namespace must allow that:
#   kubectl label namespace taintkeeper-work pod-security.kubernetes.io/enforce=privileged --overwrite
apiVersion: batch/v1
kind: CronJob
metadata:
  name: patch-and-reboot
  namespace: taintkeeper-work
spec:
  # It never runs by itself, so the schedule does not matter.
  suspend: true
  schedule: "@yearly"
  jobTemplate:
    spec:
      # The reboot kills the pod. A second one would reboot the node again.
      backoffLimit: 0
      template:
        spec:
          restartPolicy: Never
          hostPID: true
          automountServiceAccountToken: false
          containers:
          - name: patch
            image: busybox:1.37
            securityContext: {privileged: true}
            command: [nsenter, -t, "1", -m, -u, -i, -n, -p, --, sh, -ec]
            args:
            - |
              echo "Patching $NODE_NAME"
              export DEBIAN_FRONTEND=noninteractive
              apt-get update
              apt-get --yes --option Dpkg::Options::=--force-confold --with-new-pkgs upgrade
              systemctl reboot

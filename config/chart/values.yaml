# Generated from config/ by make generate. Do not edit.

image:
  repository: registry.example.com/taintkeeper/taintkeeper
  # The chart's appVersion by default.
  tag: ""
  # Pins the image, as sha256:….
  digest: ""
imagePullSecrets: []

replicas: 2
# GOMEMLIMIT follows the memory limit.
resources: {"limits":{"memory":"1Gi"},"requests":{"cpu":"20m","memory":"64Mi"}}
nodeSelector: {"kubernetes.io/os":"linux"}
affinity: {}
# Do not tolerate the taints that you drain with: the operator must be able to leave a node.
tolerations: []
priorityClassName: ""
podAnnotations: {}
extraArgs: []
volumes: []
volumeMounts: []

crds:
  # Installs and upgrades the CRDs. An uninstall leaves them.
  enabled: true

# Where windows run their Jobs.
work:
  # Gives the operator its Role for Jobs in that namespace.
  enabled: true
  namespace: taintkeeper-work
  # An uninstall leaves the namespace, since it holds your CronJobs.
  createNamespace: true
  # Work that reaches the host, such as a reboot, needs privileged.
  podSecurity: baseline

# The server that windows' gates ask. Mount the files with volumes and volumeMounts.
prometheus:
  url: ""
  tokenFile: ""
  caFile: ""

# Lets a TaintPolicy remove orphaned tolerations from workloads, which restarts their pods.
workloadEdits: false

monitoring:
  # Adds a ServiceMonitor, alerts and a dashboard. It needs the Prometheus Operator's CRDs.
  enabled: false
  # The labels by which your Prometheus selects ServiceMonitors and rules.
  labels: {}

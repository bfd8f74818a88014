# What people write of the ClusterServiceVersion. make generate adds the rest from config/default.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    capabilities: Basic Install
    categories: OpenShift Optional
    description: Gives a node taint an owner, a reason, a safe way on and an end.
    repository: https://github.com/taintkeeper/taintkeeper
    support: Community
    operatorframework.io/suggested-namespace: taintkeeper-system
    operator.openshift.io/uninstall-message: >-
      Nodes keep their taints and cordons.
      Run kubectl taintkeeper purge afterwards, or delete your leases and windows first.
    # "disconnected" is set by the generator: it is true where the image is named by its digest.
    features.operators.openshift.io/fips-compliant: "false"
    features.operators.openshift.io/proxy-aware: "false"
    features.operators.openshift.io/tls-profiles: "false"
    features.operators.openshift.io/token-auth-aws: "false"
    features.operators.openshift.io/token-auth-azure: "false"
    features.operators.openshift.io/token-auth-gcp: "false"
spec:
  displayName: Taintkeeper
  description: |
    Taints are easy to set and easy to forget. Taintkeeper gives each one an owner, a reason, a safe way on and an end.

    * A **NodeTaintLease** taints, cordons or drains nodes for a time, and respects PodDisruptionBudgets.
    * A **MaintenanceWindow** takes nodes out of service a few at a time, on a schedule.
    * The **TaintPolicy** limits how much of the cluster may be down, and cleans up stale taints and tolerations.
    * A **TolerationPolicy** gives pods the tolerations and affinity of a dedicated pool, and keeps other pods out.

    Installing it changes no node and no workload. Whoever may create a lease may drain a node.

    A window that runs Jobs needs a work namespace, which a bundle cannot bring: apply `config/olm/work.yaml` from the
    repository.
  keywords: [taint, toleration, drain, node, maintenance]
  maturity: alpha
  minKubeVersion: 1.30.0
  provider:
    name: Taintkeeper
  links:
  - name: Source and manual
    url: https://github.com/taintkeeper/taintkeeper
  installModes:
  - {type: OwnNamespace, supported: false}
  - {type: SingleNamespace, supported: false}
  - {type: MultiNamespace, supported: false}
  - {type: AllNamespaces, supported: true}

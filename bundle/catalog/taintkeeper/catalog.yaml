# Generated from config/ by make generate. Do not edit.
defaultChannel: candidate
description: Gives a node taint an owner, a reason, a safe way on and an end.
icon:
  base64data: PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciIHZpZXdCb3g9IjAgMCA2NCA2NCI+CiAgPHBhdGggZD0iTTMyIDIgNTggMTd2MzBMMzIgNjIgNiA0N1YxN3oiIGZpbGw9IiMxZjRlNzkiLz4KICA8Y2lyY2xlIGN4PSIzMiIgY3k9IjMyIiByPSIxNiIgZmlsbD0iI2ZmZiIvPgogIDxwYXRoIGQ9Ik0zMiAzMlYxNmExNiAxNiAwIDAgMSAxMy44NiAyNHoiIGZpbGw9IiNmMmEwM2QiLz4KICA8cGF0aCBkPSJNMzIgMjF2MTFsLTcgNSIgZmlsbD0ibm9uZSIgc3Ryb2tlPSIjMWY0ZTc5IiBzdHJva2Utd2lkdGg9IjMiIHN0cm9rZS1saW5lY2FwPSJyb3VuZCIvPgo8L3N2Zz4K
  mediatype: image/svg+xml
name: taintkeeper
schema: olm.package
---
entries:
- name: taintkeeper.v0.1.0
  skipRange: <0.1.0
name: candidate
package: taintkeeper
schema: olm.channel
---
image: registry.example.com/taintkeeper/taintkeeper-bundle:v0.1.0
name: taintkeeper.v0.1.0
package: taintkeeper
properties:
- type: olm.package
  value:
    packageName: taintkeeper
    version: 0.1.0
- type: olm.gvk
  value:
    group: taintkeeper.io
    kind: MaintenanceWindow
    version: v1alpha1
- type: olm.gvk
  value:
    group: taintkeeper.io
    kind: NodeTaintLease
    version: v1alpha1
- type: olm.gvk
  value:
    group: taintkeeper.io
    kind: TaintPolicy
    version: v1alpha1
- type: olm.gvk
  value:
    group: taintkeeper.io
    kind: TolerationPolicy
    version: v1alpha1
- type: olm.csv.metadata
  value:
    annotations:
      alm-examples: |-
        [
          {
            "apiVersion": "taintkeeper.io/v1alpha1",
            "kind": "NodeTaintLease",
            "metadata": {
              "name": "bad-disk"
            },
            "spec": {
              "cordon": true,
              "duration": "4h",
              "nodeSelector": {
                "matchLabels": {
                  "example.com/bad-disk": "true"
                }
              },
              "owner": "storage-sre",
              "reason": "Replace a disk",
              "taints": [
                {
                  "effect": "NoExecute",
                  "key": "example.com/bad-disk"
                }
              ]
            }
          },
          {
            "apiVersion": "taintkeeper.io/v1alpha1",
            "kind": "MaintenanceWindow",
            "metadata": {
              "name": "patch-workers"
            },
            "spec": {
              "nodeSelector": {
                "matchLabels": {
                  "example.com/pool": "workers"
                }
              },
              "owner": "platform",
              "reason": "Weekly kernel patches",
              "schedule": {
                "cron": "0 22 * * SAT",
                "duration": "6h",
                "timeZone": "UTC"
              },
              "work": {
                "doneWhen": "Manual"
              }
            }
          },
          {
            "apiVersion": "taintkeeper.io/v1alpha1",
            "kind": "TaintPolicy",
            "metadata": {
              "name": "cluster"
            },
            "spec": {
              "maxUnavailable": "33%"
            }
          },
          {
            "apiVersion": "taintkeeper.io/v1alpha1",
            "kind": "TolerationPolicy",
            "metadata": {
              "name": "gpu-pool"
            },
            "spec": {
              "namespaceSelector": {
                "matchLabels": {
                  "example.com/team": "ml"
                }
              },
              "owner": "ml-platform",
              "reason": "GPUs are for training",
              "tolerations": [
                {
                  "effect": "NoSchedule",
                  "key": "example.com/dedicated",
                  "value": "gpu"
                }
              ]
            }
          }
        ]
      capabilities: Basic Install
      categories: OpenShift Optional
      containerImage: registry.example.com/taintkeeper/taintkeeper:v0.1.0
      description: Gives a node taint an owner, a reason, a safe way on and an end.
      features.operators.openshift.io/disconnected: "false"
      features.operators.openshift.io/fips-compliant: "false"
      features.operators.openshift.io/proxy-aware: "false"
      features.operators.openshift.io/tls-profiles: "false"
      features.operators.openshift.io/token-auth-aws: "false"
      features.operators.openshift.io/token-auth-azure: "false"
      features.operators.openshift.io/token-auth-gcp: "false"
      olm.skipRange: <0.1.0
      operator.openshift.io/uninstall-message: Nodes keep their taints and cordons.
        Run kubectl taintkeeper purge afterwards, or delete your leases and windows
        first.
      operatorframework.io/suggested-namespace: taintkeeper-system
      repository: https://github.com/taintkeeper/taintkeeper
      support: Community
    crdDescriptions:
      owned:
      - description: MaintenanceWindow takes nodes out of service a few at a time,
          on a schedule. Each is drained, worked on and seen healthy before its slot
          goes to the next.
        displayName: Maintenance Window
        kind: MaintenanceWindow
        name: maintenancewindows.taintkeeper.io
        version: v1alpha1
      - description: NodeTaintLease puts taints on nodes, with an owner, a reason
          and an end. Deleting it releases the nodes.
        displayName: Node Taint Lease
        kind: NodeTaintLease
        name: nodetaintleases.taintkeeper.io
        version: v1alpha1
      - description: 'TaintPolicy sets the cluster''s limits and its clean-up rules.
          There is one, named cluster. Without it the defaults apply: report, and
          remove nothing that is not ours.'
        displayName: Taint Policy
        kind: TaintPolicy
        name: taintpolicies.taintkeeper.io
        version: v1alpha1
      - description: TolerationPolicy gives new pods tolerations and node affinity,
          and can keep all other pods from tolerating the same taints. It makes dedicated
          pools and failover tiers with no change to an application's manifests.
        displayName: Toleration Policy
        kind: TolerationPolicy
        name: tolerationpolicies.taintkeeper.io
        version: v1alpha1
    description: |
      Taints are easy to set and easy to forget. Taintkeeper gives each one an owner, a reason, a safe way on and an end.

      * A **NodeTaintLease** taints, cordons or drains nodes for a time, and respects PodDisruptionBudgets.
      * A **MaintenanceWindow** takes nodes out of service a few at a time, on a schedule.
      * The **TaintPolicy** limits how much of the cluster may be down, and cleans up stale taints and tolerations.
      * A **TolerationPolicy** gives pods the tolerations and affinity of a dedicated pool, and keeps other pods out.

      Installing it changes no node and no workload. Whoever may create a lease may drain a node.

      A window that runs Jobs needs a work namespace, which a bundle cannot bring: apply `config/olm/work.yaml` from the
      repository.
    displayName: Taintkeeper
    installModes:
    - supported: false
      type: OwnNamespace
    - supported: false
      type: SingleNamespace
    - supported: false
      type: MultiNamespace
    - supported: true
      type: AllNamespaces
    keywords:
    - taint
    - toleration
    - drain
    - node
    - maintenance
    labels:
      operatorframework.io/arch.amd64: supported
      operatorframework.io/arch.arm64: supported
      operatorframework.io/os.linux: supported
    links:
    - name: Source and manual
      url: https://github.com/taintkeeper/taintkeeper
    maturity: alpha
    minKubeVersion: 1.30.0
    provider:
      name: Taintkeeper
relatedImages:
- image: registry.example.com/taintkeeper/taintkeeper-bundle:v0.1.0
  name: bundle
- image: registry.example.com/taintkeeper/taintkeeper:v0.1.0
  name: operator
schema: olm.bundle

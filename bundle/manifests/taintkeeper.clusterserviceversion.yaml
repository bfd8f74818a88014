# Generated from config/ by make generate. Do not edit.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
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
    operator.openshift.io/uninstall-message: Nodes keep their taints and cordons. Run kubectl taintkeeper purge afterwards, or delete your leases and windows first.
    operatorframework.io/suggested-namespace: taintkeeper-system
    repository: https://github.com/taintkeeper/taintkeeper
    support: Community
  labels:
    operatorframework.io/arch.amd64: supported
    operatorframework.io/arch.arm64: supported
    operatorframework.io/os.linux: supported
  name: taintkeeper.v0.1.0
spec:
  apiservicedefinitions: {}
  customresourcedefinitions:
    owned:
    - description: MaintenanceWindow takes nodes out of service a few at a time, on a schedule. Each is drained, worked on and seen healthy before its slot goes to the next.
      displayName: Maintenance Window
      kind: MaintenanceWindow
      name: maintenancewindows.taintkeeper.io
      specDescriptors:
      - description: Owner is the team or person to ask.
        displayName: Owner
        path: owner
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Reason says why, for whoever meets this at three in the morning.
        displayName: Reason
        path: reason
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Schedule says when the window is open.
        displayName: Schedule
        path: schedule
      - description: Duration is how long each opening lasts, in elapsed time, such as 6h.
        displayName: Duration
        path: schedule.duration
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: 'Cron says when the window opens: minute, hour, day of month, month and day of week, as in "0 22 * * SAT". TUE#2 is a month''s second Tuesday. If both days are restricted, either one opens the window.'
        displayName: Cron
        path: schedule.cron
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: StartTime opens the window once, in RFC 3339.
        displayName: Start Time
        path: schedule.startTime
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: TimeZone is the IANA zone in which cron is read, such as Europe/Berlin or UTC.
        displayName: Time Zone
        path: schedule.timeZone
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Work says what happens on a drained node.
        displayName: Work
        path: work
      - description: 'DoneWhen says what ends the work. Manual: taintkeeper.io/done is set on the node''s lease. Rebooted: the node''s boot ID has changed since it was drained. JobSucceeded: the node''s Job has succeeded. Drained: the node is empty. WindowCloses: the opening ends.'
        displayName: Done When
        path: work.doneWhen
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Manual
        - urn:alm:descriptor:com.tectonic.ui:select:Rebooted
        - urn:alm:descriptor:com.tectonic.ui:select:JobSucceeded
        - urn:alm:descriptor:com.tectonic.ui:select:Drained
        - urn:alm:descriptor:com.tectonic.ui:select:WindowCloses
      - description: CronJobName names a suspended CronJob in the operator's work namespace. A Job made from it runs on each drained node, with the node's name in NODE_NAME.
        displayName: Cron Job Name
        path: work.cronJobName
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Timeout is how long the work may take, and then how long the node may take to be healthy again. The default is 1h, except that Manual work may take any time.
        displayName: Timeout
        path: work.timeout
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Blackouts are times at which the window stays closed. Those of the TaintPolicy apply too.
        displayName: Blackouts
        path: blackouts
      - description: Eviction says how pods leave. In a window, mode defaults to Drain and timeout to 30m, and a drain that times out is given up.
        displayName: Eviction
        path: eviction
      - description: 'EmptyDirPods decides, in Drain, about a pod that would lose an emptyDir volume: Evict (the default) or Block.'
        displayName: Empty Dir Pods
        path: eviction.emptyDirPods
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Block
        - urn:alm:descriptor:com.tectonic.ui:select:Evict
      - description: Mode is one of three. Staged (the default) closes the node with NoSchedule, evicts each pod at its deadline within its budget, and then writes the real taint. Drain does the same but never writes NoExecute, so DaemonSet pods stay. Immediate writes the real taint at once and ignores budgets.
        displayName: Mode
        path: eviction.mode
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Staged
        - urn:alm:descriptor:com.tectonic.ui:select:Drain
        - urn:alm:descriptor:com.tectonic.ui:select:Immediate
      - description: OnTimeout is Wait (the default), which reports Stalled and keeps trying, or Delete, which deletes the pod with its grace period, whatever its budget says.
        displayName: On Timeout
        path: eviction.onTimeout
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Wait
        - urn:alm:descriptor:com.tectonic.ui:select:Delete
      - description: Timeout is how long a pod may block once it is due. By default a lease waits 10m before it is Stalled.
        displayName: Timeout
        path: eviction.timeout
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: 'UnmanagedPods decides, in Drain, about a pod that no controller would make again: Block (the default) or Evict.'
        displayName: Unmanaged Pods
        path: eviction.unmanagedPods
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Block
        - urn:alm:descriptor:com.tectonic.ui:select:Evict
      - description: Gates must all be open before a node begins.
        displayName: Gates
        path: gates
      - description: NodeNames names the nodes. A node need not exist yet.
        displayName: Node Names
        path: nodeNames
      - description: NodeSelector picks nodes by label, and is followed as labels change.
        displayName: Node Selector
        path: nodeSelector
      - description: MatchExpressions are further requirements on labels.
        displayName: Match Expressions
        path: nodeSelector.matchExpressions
      - description: MatchLabels are labels that must be present with these values.
        displayName: Match Labels
        path: nodeSelector.matchLabels
      - description: Rollout says how the window moves from node to node.
        displayName: Rollout
        path: rollout
      - description: MaxUnavailable is how many of the selected nodes may be out of service at once, as a number or a percentage of them. Nodes that are down or cordoned for any reason count. The default is 1.
        displayName: Max Unavailable
        path: rollout.maxUnavailable
      - description: OnFailure is Halt (the default), which begins no node until a person acts, or Skip, which goes on within the limit.
        displayName: On Failure
        path: rollout.onFailure
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Halt
        - urn:alm:descriptor:com.tectonic.ui:select:Skip
      - description: Soak is how long a returned node must stay healthy before its slot goes to the next. The default is 0s.
        displayName: Soak
        path: rollout.soak
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: TopologyKey is a node label, such as topology.kubernetes.io/zone. Nodes with one value are finished before those with the next begin.
        displayName: Topology Key
        path: rollout.topologyKey
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Taints go on each node for its turn, with a cordon. Unless one of them is NoExecute, taintkeeper.io/maintenance:NoExecute is added, so that the node is drained.
        displayName: Taints
        path: taints
      statusDescriptors:
      - description: ClosingTime is when the window closes. It is set while the window is open.
        displayName: Closing Time
        path: closingTime
        x-descriptors:
        - urn:alm:descriptor:text
      - description: 'Conditions follow kstatus: Ready when the cluster is as the object wants it now, Stalled when a person is needed.'
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: NextStart is when the window next opens, blackouts considered.
        displayName: Next Start
        path: nextStart
        x-descriptors:
        - urn:alm:descriptor:text
      - description: Phase sums the window up in a word. The Ready condition's message says what it waits for.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1alpha1
    - description: NodeTaintLease puts taints on nodes, with an owner, a reason and an end. Deleting it releases the nodes.
      displayName: Node Taint Lease
      kind: NodeTaintLease
      name: nodetaintleases.taintkeeper.io
      specDescriptors:
      - description: Owner is the team or person to ask.
        displayName: Owner
        path: owner
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Reason says why, for whoever meets this at three in the morning.
        displayName: Reason
        path: reason
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: AdoptionPolicy decides about an equal taint or cordon that was there first. With Never (the default) it outlives the lease; with IfPresent it goes with the lease.
        displayName: Adoption Policy
        path: adoptionPolicy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Never
        - urn:alm:descriptor:com.tectonic.ui:select:IfPresent
      - description: Cordon also marks the nodes unschedulable. Storage and database operators know a drain by the cordon.
        displayName: Cordon
        path: cordon
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: DeleteAfter deletes the lease this long after it expires, once it holds no node. By default an expired lease stays, inert, so that GitOps does not create it again.
        displayName: Delete After
        path: deleteAfter
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Duration is how long the lease lasts, such as 90s, 1h30m, 3d or 2w.
        displayName: Duration
        path: duration
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Eviction says how pods leave under a NoExecute taint.
        displayName: Eviction
        path: eviction
      - description: 'EmptyDirPods decides, in Drain, about a pod that would lose an emptyDir volume: Evict (the default) or Block.'
        displayName: Empty Dir Pods
        path: eviction.emptyDirPods
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Block
        - urn:alm:descriptor:com.tectonic.ui:select:Evict
      - description: Mode is one of three. Staged (the default) closes the node with NoSchedule, evicts each pod at its deadline within its budget, and then writes the real taint. Drain does the same but never writes NoExecute, so DaemonSet pods stay. Immediate writes the real taint at once and ignores budgets.
        displayName: Mode
        path: eviction.mode
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Staged
        - urn:alm:descriptor:com.tectonic.ui:select:Drain
        - urn:alm:descriptor:com.tectonic.ui:select:Immediate
      - description: OnTimeout is Wait (the default), which reports Stalled and keeps trying, or Delete, which deletes the pod with its grace period, whatever its budget says.
        displayName: On Timeout
        path: eviction.onTimeout
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Wait
        - urn:alm:descriptor:com.tectonic.ui:select:Delete
      - description: Timeout is how long a pod may block once it is due. By default a lease waits 10m before it is Stalled.
        displayName: Timeout
        path: eviction.timeout
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: 'UnmanagedPods decides, in Drain, about a pod that no controller would make again: Block (the default) or Evict.'
        displayName: Unmanaged Pods
        path: eviction.unmanagedPods
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Block
        - urn:alm:descriptor:com.tectonic.ui:select:Evict
      - description: ExpirationTime is when the lease ends, in RFC 3339.
        displayName: Expiration Time
        path: expirationTime
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: MaxNodes is the most nodes that this lease may hold, as a number or a percentage of the cluster. It replaces the cluster's size limits for this lease, but not the rule of one control-plane node at a time.
        displayName: Max Nodes
        path: maxNodes
      - description: NodeNames names the nodes. A node need not exist yet.
        displayName: Node Names
        path: nodeNames
      - description: NodeSelector picks nodes by label, and is followed as labels change.
        displayName: Node Selector
        path: nodeSelector
      - description: MatchExpressions are further requirements on labels.
        displayName: Match Expressions
        path: nodeSelector.matchExpressions
      - description: MatchLabels are labels that must be present with these values.
        displayName: Match Labels
        path: nodeSelector.matchLabels
      - description: 'OnExpiry is Release (the default), or Hold: the nodes stay held and the lease is Overdue.'
        displayName: On Expiry
        path: onExpiry
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Release
        - urn:alm:descriptor:com.tectonic.ui:select:Hold
      - description: Permanent gives the lease no end, as for a dedicated pool.
        displayName: Permanent
        path: permanent
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: StartTime is when the lease begins, and what duration counts from. By default it is the lease's creation.
        displayName: Start Time
        path: startTime
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Taints are put on each node. NoSchedule and PreferNoSchedule are written as declared; NoExecute follows eviction.mode.
        displayName: Taints
        path: taints
      statusDescriptors:
      - description: 'Conditions follow kstatus: Ready when the cluster is as the object wants it now, Stalled when a person is needed.'
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: ExpirationTime is when the lease ends. A permanent lease has none.
        displayName: Expiration Time
        path: expirationTime
        x-descriptors:
        - urn:alm:descriptor:text
      - description: Phase sums the lease up in a word.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1alpha1
    - description: 'TaintPolicy sets the cluster''s limits and its clean-up rules. There is one, named cluster. Without it the defaults apply: report, and remove nothing that is not ours.'
      displayName: Taint Policy
      kind: TaintPolicy
      name: taintpolicies.taintkeeper.io
      specDescriptors:
      - description: Blackouts are times at which no window begins a node.
        displayName: Blackouts
        path: blackouts
      - description: ExpectedTaints are keys that are never stale, and whose tolerations are never orphaned. They outrank every rule.
        displayName: Expected Taints
        path: expectedTaints
      - description: MaxUnavailable is the most nodes that leases which evict or cordon may hold together. The default is 33%.
        displayName: Max Unavailable
        path: maxUnavailable
      - description: OrphanedTolerations say when a toleration that matches no taint is orphaned, and whether to remove it. Removal edits the workload's template, which restarts its pods, and needs the role taintkeeper-workload-edits.
        displayName: Orphaned Tolerations
        path: orphanedTolerations
      - description: StaleTaints say when a taint that no lease holds is stale, and whether to remove it. Of the rules that match a key, the one that names it most closely counts.
        displayName: Stale Taints
        path: staleTaints
      statusDescriptors:
      - description: 'Conditions follow kstatus: Ready when the cluster is as the object wants it now, Stalled when a person is needed.'
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: TotalFindings is how many findings the audit has.
        displayName: Total Findings
        path: totalFindings
        x-descriptors:
        - urn:alm:descriptor:text
      version: v1alpha1
    - description: TolerationPolicy gives new pods tolerations and node affinity, and can keep all other pods from tolerating the same taints. It makes dedicated pools and failover tiers with no change to an application's manifests.
      displayName: Toleration Policy
      kind: TolerationPolicy
      name: tolerationpolicies.taintkeeper.io
      specDescriptors:
      - description: NamespaceSelector picks namespaces by label. Use kubernetes.io/metadata.name to pick them by name. kube-system, openshift-* and the operator's own namespaces are never picked.
        displayName: Namespace Selector
        path: namespaceSelector
      - description: MatchExpressions are further requirements on labels.
        displayName: Match Expressions
        path: namespaceSelector.matchExpressions
      - description: MatchLabels are labels that must be present with these values.
        displayName: Match Labels
        path: namespaceSelector.matchLabels
      - description: Owner is the team or person to ask.
        displayName: Owner
        path: owner
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Reason says why, for whoever meets this at three in the morning.
        displayName: Reason
        path: reason
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Exclusive keeps pods that are not members from tolerating the same taints.
        displayName: Exclusive
        path: exclusive
      - description: 'Action is what an outsider meets: Deny refuses the pod, and Warn admits it with a warning. A new Deny that would refuse a running DaemonSet only warns, until that namespace is exempt.'
        displayName: Action
        path: exclusive.action
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Deny
        - urn:alm:descriptor:com.tectonic.ui:select:Warn
      - description: ExemptNamespaces may tolerate the taints without being members, as monitoring and storage agents must.
        displayName: Exempt Namespaces
        path: exclusive.exemptNamespaces
      - description: 'FailurePolicy says what happens to a new member pod while the operator cannot be reached: Fail refuses it, and Ignore admits it unchanged. The default is Fail with Required placement, and otherwise Ignore.'
        displayName: Failure Policy
        path: failurePolicy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Fail
        - urn:alm:descriptor:com.tectonic.ui:select:Ignore
      - description: Placement draws member pods to the pool's nodes. DaemonSet pods get none.
        displayName: Placement
        path: placement
      - description: NodeSelector picks the pool's nodes.
        displayName: Node Selector
        path: placement.nodeSelector
      - description: MatchExpressions are further requirements on labels.
        displayName: Match Expressions
        path: placement.nodeSelector.matchExpressions
      - description: MatchLabels are labels that must be present with these values.
        displayName: Match Labels
        path: placement.nodeSelector.matchLabels
      - description: Mode is Required, to run members nowhere else, or Preferred, to let them spill over.
        displayName: Mode
        path: placement.mode
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Required
        - urn:alm:descriptor:com.tectonic.ui:select:Preferred
      - description: PodSelector narrows the members to pods with these labels.
        displayName: Pod Selector
        path: podSelector
      - description: MatchExpressions are further requirements on labels.
        displayName: Match Expressions
        path: podSelector.matchExpressions
      - description: MatchLabels are labels that must be present with these values.
        displayName: Match Labels
        path: podSelector.matchLabels
      - description: 'Priority decides where policies disagree about a pod: the higher wins, and among equals the first by name.'
        displayName: Priority
        path: priority
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: ServiceAccountNames narrows the members to pods that run as one of these service accounts.
        displayName: Service Account Names
        path: serviceAccountNames
      - description: Tolerations are added to each new member pod that lacks them. One for node.kubernetes.io/not-ready or node.kubernetes.io/unreachable takes the place of the default 300 seconds; any other value that the pod chose stands.
        displayName: Tolerations
        path: tolerations
      statusDescriptors:
      - description: 'Conditions follow kstatus: Ready when the cluster is as the object wants it now, Stalled when a person is needed.'
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: Exclusion is the action that is registered against outsiders. It is Warn while a new Deny is held back.
        displayName: Exclusion
        path: exclusion
        x-descriptors:
        - urn:alm:descriptor:text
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
  icon:
  - base64data: PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciIHZpZXdCb3g9IjAgMCA2NCA2NCI+CiAgPHBhdGggZD0iTTMyIDIgNTggMTd2MzBMMzIgNjIgNiA0N1YxN3oiIGZpbGw9IiMxZjRlNzkiLz4KICA8Y2lyY2xlIGN4PSIzMiIgY3k9IjMyIiByPSIxNiIgZmlsbD0iI2ZmZiIvPgogIDxwYXRoIGQ9Ik0zMiAzMlYxNmExNiAxNiAwIDAgMSAxMy44NiAyNHoiIGZpbGw9IiNmMmEwM2QiLz4KICA8cGF0aCBkPSJNMzIgMjF2MTFsLTcgNSIgZmlsbD0ibm9uZSIgc3Ryb2tlPSIjMWY0ZTc5IiBzdHJva2Utd2lkdGg9IjMiIHN0cm9rZS1saW5lY2FwPSJyb3VuZCIvPgo8L3N2Zz4K
    mediatype: image/svg+xml
  install:
    spec:
      clusterPermissions:
      - rules:
        - apiGroups:
          - ""
          resources:
          - events
          verbs:
          - create
          - patch
        - apiGroups:
          - ""
          resources:
          - namespaces
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - ""
          resources:
          - nodes
          verbs:
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - ""
          resources:
          - nodes/status
          verbs:
          - patch
        - apiGroups:
          - ""
          resources:
          - persistentvolumeclaims
          verbs:
          - get
        - apiGroups:
          - ""
          resources:
          - pods
          verbs:
          - delete
          - list
          - watch
        - apiGroups:
          - ""
          resources:
          - pods/eviction
          verbs:
          - create
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - taintkeeper
          resources:
          - mutatingwebhookconfigurations
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - update
          - watch
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - taintkeeper-exclusive-deny
          - taintkeeper-exclusive-warn
          - taintkeeper-node-annotations
          resources:
          - validatingadmissionpolicies
          - validatingadmissionpolicybindings
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - update
          - watch
        - apiGroups:
          - apps
          resources:
          - daemonsets
          - deployments
          - statefulsets
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - authentication.k8s.io
          resources:
          - tokenreviews
          verbs:
          - create
        - apiGroups:
          - authorization.k8s.io
          resources:
          - subjectaccessreviews
          verbs:
          - create
        - apiGroups:
          - batch
          resources:
          - cronjobs
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - bootstrap.cluster.x-k8s.io
          resources:
          - kubeadmconfigtemplates
          verbs:
          - list
        - apiGroups:
          - cluster.x-k8s.io
          resources:
          - machinedeployments
          - machinepools
          - machinesets
          verbs:
          - list
        - apiGroups:
          - karpenter.sh
          resources:
          - nodepools
          verbs:
          - list
        - apiGroups:
          - machine.openshift.io
          resources:
          - machinesets
          verbs:
          - list
        - apiGroups:
          - policy
          resources:
          - poddisruptionbudgets
          verbs:
          - list
          - watch
        - apiGroups:
          - rbac.authorization.k8s.io
          resourceNames:
          - taintkeeper-anchor
          resources:
          - clusterroles
          verbs:
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - storage.k8s.io
          resources:
          - volumeattachments
          verbs:
          - list
          - watch
        - apiGroups:
          - taintkeeper.io
          resources:
          - maintenancewindows
          - taintpolicies
          - tolerationpolicies
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - taintkeeper.io
          resources:
          - maintenancewindows/status
          - nodetaintleases/status
          verbs:
          - update
        - apiGroups:
          - taintkeeper.io
          resources:
          - nodetaintleases
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - taintkeeper.io
          resources:
          - taintpolicies/status
          verbs:
          - patch
        - apiGroups:
          - taintkeeper.io
          resources:
          - tolerationpolicies/status
          verbs:
          - patch
          - update
        serviceAccountName: taintkeeper
      deployments:
      - label:
          app.kubernetes.io/name: taintkeeper
        name: taintkeeper
        spec:
          replicas: 2
          selector:
            matchLabels:
              app.kubernetes.io/name: taintkeeper
          strategy: {}
          template:
            metadata:
              labels:
                app.kubernetes.io/name: taintkeeper
            spec:
              containers:
              - args:
                - --leader-elect
                - --namespace=$(POD_NAMESPACE)
                - --work-namespace=$(WORK_NAMESPACE)
                - --metrics-bind-address=:8443
                - --health-probe-bind-address=:8081
                - --prometheus-url=$(PROMETHEUS_URL)
                - --prometheus-token-file=$(PROMETHEUS_TOKEN_FILE)
                - --prometheus-ca-file=$(PROMETHEUS_CA_FILE)
                env:
                - name: POD_NAMESPACE
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.namespace
                - name: WORK_NAMESPACE
                  value: taintkeeper-work
                - name: PROMETHEUS_URL
                - name: PROMETHEUS_TOKEN_FILE
                - name: PROMETHEUS_CA_FILE
                - name: GOMEMLIMIT
                  valueFrom:
                    resourceFieldRef:
                      divisor: "1"
                      resource: limits.memory
                image: registry.example.com/taintkeeper/taintkeeper:v0.1.0
                lifecycle:
                  preStop:
                    sleep:
                      seconds: 3
                livenessProbe:
                  failureThreshold: 6
                  httpGet:
                    path: /healthz
                    port: health
                  timeoutSeconds: 5
                name: operator
                ports:
                - containerPort: 8443
                  name: metrics
                - containerPort: 8081
                  name: health
                - containerPort: 9443
                  name: webhook
                readinessProbe:
                  httpGet:
                    path: /readyz
                    port: health
                  periodSeconds: 5
                  timeoutSeconds: 5
                resources:
                  limits:
                    memory: 1Gi
                  requests:
                    cpu: 20m
                    memory: 64Mi
                securityContext:
                  allowPrivilegeEscalation: false
                  capabilities:
                    drop:
                    - ALL
                  readOnlyRootFilesystem: true
                terminationMessagePolicy: FallbackToLogsOnError
              nodeSelector:
                kubernetes.io/os: linux
              securityContext:
                runAsNonRoot: true
                seccompProfile:
                  type: RuntimeDefault
              serviceAccountName: taintkeeper
              topologySpreadConstraints:
              - labelSelector:
                  matchLabels:
                    app.kubernetes.io/name: taintkeeper
                matchLabelKeys:
                - pod-template-hash
                maxSkew: 1
                topologyKey: kubernetes.io/hostname
                whenUnsatisfiable: ScheduleAnyway
    strategy: deployment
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
  links:
  - name: Source and manual
    url: https://github.com/taintkeeper/taintkeeper
  maturity: alpha
  minKubeVersion: 1.30.0
  provider:
    name: Taintkeeper
  relatedImages:
  - image: registry.example.com/taintkeeper/taintkeeper:v0.1.0
    name: operator
  version: 0.1.0

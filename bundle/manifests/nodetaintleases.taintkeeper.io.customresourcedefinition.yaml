# Generated from config/ by make generate. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  labels:
    app.kubernetes.io/name: taintkeeper
  name: nodetaintleases.taintkeeper.io
spec:
  group: taintkeeper.io
  names:
    categories:
    - taintkeeper
    kind: NodeTaintLease
    listKind: NodeTaintLeaseList
    plural: nodetaintleases
    shortNames:
    - ntl
    singular: nodetaintlease
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.owner
      name: Owner
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.nodes.held
      name: Nodes
      type: integer
    - jsonPath: .status.expirationTime
      name: Expires
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.reason
      name: Reason
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: NodeTaintLease puts taints on nodes, with an owner, a reason and an end. Deleting it releases the nodes.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: NodeTaintLeaseSpec says what to put on which nodes, and for how long. Every field can be edited.
            properties:
              adoptionPolicy:
                description: |-
                  AdoptionPolicy decides about an equal taint or cordon that was there first.
                  With Never (the default) it outlives the lease; with IfPresent it goes with the lease.
                enum:
                - Never
                - IfPresent
                type: string
              cordon:
                description: Cordon also marks the nodes unschedulable. Storage and database operators know a drain by the cordon.
                type: boolean
              deleteAfter:
                description: |-
                  DeleteAfter deletes the lease this long after it expires, once it holds no node.
                  By default an expired lease stays, inert, so that GitOps does not create it again.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: write whole weeks, days, hours, minutes and seconds, largest first, such as 90s, 1h30m, 3d or 2w (at most 999w, 9999d or 99999h)
                  rule: self != "" && self.matches('^([0-9]{1,3}w)?([0-9]{1,4}d)?([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,8}s)?$')
              duration:
                description: Duration is how long the lease lasts, such as 90s, 1h30m, 3d or 2w.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: write a duration above zero
                  rule: self.matches('[1-9]')
                - message: write whole weeks, days, hours, minutes and seconds, largest first, such as 90s, 1h30m, 3d or 2w (at most 999w, 9999d or 99999h)
                  rule: self != "" && self.matches('^([0-9]{1,3}w)?([0-9]{1,4}d)?([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,8}s)?$')
              eviction:
                description: Eviction says how pods leave under a NoExecute taint.
                properties:
                  emptyDirPods:
                    description: 'EmptyDirPods decides, in Drain, about a pod that would lose an emptyDir volume: Evict (the default) or Block.'
                    enum:
                    - Block
                    - Evict
                    type: string
                  mode:
                    description: |-
                      Mode is one of three. Staged (the default) closes the node with NoSchedule, evicts each pod at its deadline within
                      its budget, and then writes the real taint. Drain does the same but never writes NoExecute, so DaemonSet pods
                      stay. Immediate writes the real taint at once and ignores budgets.
                    enum:
                    - Staged
                    - Drain
                    - Immediate
                    type: string
                  onTimeout:
                    description: |-
                      OnTimeout is Wait (the default), which reports Stalled and keeps trying, or Delete, which deletes the pod with
                      its grace period, whatever its budget says.
                    enum:
                    - Wait
                    - Delete
                    type: string
                  timeout:
                    description: Timeout is how long a pod may block once it is due. By default a lease waits 10m before it is Stalled.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: write whole weeks, days, hours, minutes and seconds, largest first, such as 90s, 1h30m, 3d or 2w (at most 999w, 9999d or 99999h)
                      rule: self != "" && self.matches('^([0-9]{1,3}w)?([0-9]{1,4}d)?([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,8}s)?$')
                  unmanagedPods:
                    description: 'UnmanagedPods decides, in Drain, about a pod that no controller would make again: Block (the default) or Evict.'
                    enum:
                    - Block
                    - Evict
                    type: string
                type: object
                x-kubernetes-validations:
                - fieldPath: .timeout
                  message: write how long to wait before deleting
                  rule: self.?onTimeout.orValue("") != 'Delete' || has(self.timeout)
              expirationTime:
                description: ExpirationTime is when the lease ends, in RFC 3339.
                format: date-time
                pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                type: string
              maxNodes:
                anyOf:
                - type: integer
                - type: string
                description: |-
                  MaxNodes is the most nodes that this lease may hold, as a number or a percentage of the cluster.
                  It replaces the cluster's size limits for this lease, but not the rule of one control-plane node at a time.
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: write a number from 1 to 100000, or a percentage from 1% to 100%
                  rule: 'type(self) == int ? (self >= 1 && self <= 100000) : self.matches(''^(100|[1-9][0-9]?)%$'')'
              nodeNames:
                description: NodeNames names the nodes. A node need not exist yet.
                items:
                  maxLength: 253
                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                  type: string
                maxItems: 5000
                minItems: 1
                type: array
                x-kubernetes-list-type: set
              nodeSelector:
                description: NodeSelector picks nodes by label, and is followed as labels change.
                properties:
                  matchExpressions:
                    description: MatchExpressions are further requirements on labels.
                    items:
                      description: SelectorRequirement is one requirement on a label.
                      properties:
                        key:
                          description: Key is the label's key.
                          maxLength: 317
                          type: string
                          x-kubernetes-validations:
                          - message: write a name of up to 63 letters, digits, '-', '_' or '.', after an optional lower-case domain and '/', such as example.com/bad-disk
                            rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && self.indexOf('/') <= 253
                        operator:
                          description: Operator relates the label to the values.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: Values are what In and NotIn compare the label with.
                          items:
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          maxItems: 256
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                      x-kubernetes-validations:
                      - fieldPath: .values
                        message: write values with In and NotIn, and none with Exists and DoesNotExist
                        rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                    maxItems: 16
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      description: LabelValue is the value of a label or a taint.
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: write up to 63 letters, digits, '-', '_' or '.', beginning and ending with a letter or digit
                        rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$')
                    description: MatchLabels are labels that must be present with these values.
                    maxProperties: 32
                    type: object
                    x-kubernetes-validations:
                    - message: write label keys such as pool or topology.kubernetes.io/zone
                      rule: self.all(key, key.matches('^([a-z0-9][-a-z0-9.]{0,252}/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-validations:
                - message: 'an empty selector would match everything: write matchLabels or matchExpressions'
                  rule: (has(self.matchLabels) && size(self.matchLabels) > 0) || (has(self.matchExpressions) && size(self.matchExpressions) > 0)
              onExpiry:
                description: 'OnExpiry is Release (the default), or Hold: the nodes stay held and the lease is Overdue.'
                enum:
                - Release
                - Hold
                type: string
              owner:
                description: Owner is the team or person to ask.
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: write the team or person to ask
                  rule: self.trim() != ""
              permanent:
                description: Permanent gives the lease no end, as for a dedicated pool.
                type: boolean
              reason:
                description: Reason says why, for whoever meets this at three in the morning.
                maxLength: 1024
                type: string
                x-kubernetes-validations:
                - message: write why this is needed, such as a ticket
                  rule: self.trim() != ""
              startTime:
                description: StartTime is when the lease begins, and what duration counts from. By default it is the lease's creation.
                format: date-time
                pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                type: string
              taints:
                description: Taints are put on each node. NoSchedule and PreferNoSchedule are written as declared; NoExecute follows eviction.mode.
                items:
                  description: Taint is a taint to put on nodes.
                  properties:
                    effect:
                      description: Effect is what the taint does to pods that do not tolerate it. Only NoExecute evicts.
                      enum:
                      - NoSchedule
                      - PreferNoSchedule
                      - NoExecute
                      type: string
                    key:
                      description: Key is the taint's key.
                      maxLength: 317
                      type: string
                      x-kubernetes-validations:
                      - message: write a name of up to 63 letters, digits, '-', '_' or '.', after an optional lower-case domain and '/', such as example.com/bad-disk
                        rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && self.indexOf('/') <= 253
                    value:
                      description: Value is the taint's value. Quote one that YAML would read as a number or a boolean.
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: write up to 63 letters, digits, '-', '_' or '.', beginning and ending with a letter or digit
                        rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$')
                  required:
                  - effect
                  - key
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .key
                    message: 'Kubernetes sets and clears this key itself: write a key of your own, or cordon: true'
                    rule: '!(self.key in [''node.kubernetes.io/not-ready'', ''node.kubernetes.io/unreachable'', ''node.kubernetes.io/unschedulable'', ''node.kubernetes.io/memory-pressure'', ''node.kubernetes.io/disk-pressure'', ''node.kubernetes.io/pid-pressure'', ''node.kubernetes.io/network-unavailable'', ''node.cloudprovider.kubernetes.io/uninitialized'', ''node.cloudprovider.kubernetes.io/shutdown''])'
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - key
                - effect
                x-kubernetes-list-type: map
                x-kubernetes-validations:
                - message: 'a NoExecute taint is first written as NoSchedule: give both effects of a key the same value'
                  rule: 'self.all(a, a.effect != ''NoExecute'' || self.all(b, b.effect != ''NoSchedule'' || a.key != b.key || (has(a.value) ? a.value : "") == (has(b.value) ? b.value : "")))'
            required:
            - owner
            - reason
            type: object
            x-kubernetes-validations:
            - message: 'write exactly one of duration, expirationTime and permanent: true'
              rule: '[has(self.duration), has(self.expirationTime), self.?permanent.orValue(false)].exists_one(set, set)'
            - fieldPath: .taints
              message: 'write at least one taint, or cordon: true'
              rule: size(self.?taints.orValue([])) > 0 || self.?cordon.orValue(false)
            - fieldPath: .expirationTime
              message: write a time after startTime
              rule: '!has(self.startTime) || !has(self.expirationTime) || self.startTime < self.expirationTime'
            - fieldPath: .deleteAfter
              message: 'a permanent lease never expires: remove deleteAfter'
              rule: '!has(self.deleteAfter) || !self.?permanent.orValue(false)'
            - fieldPath: .eviction
              message: 'only a NoExecute taint evicts: add one, or remove eviction'
              rule: '!has(self.eviction) || (has(self.taints) && self.taints.exists(t, t.effect == ''NoExecute''))'
            - fieldPath: .taints
              message: 'node.kubernetes.io/out-of-service force-detaches volumes: write nodeNames and eviction.mode: Immediate'
              rule: '!has(self.taints) || self.taints.all(t, t.key != ''node.kubernetes.io/out-of-service'') || (has(self.nodeNames) && self.?eviction.?mode.orValue("") == ''Immediate'')'
            - message: write exactly one of nodeNames and nodeSelector
              rule: has(self.nodeNames) != has(self.nodeSelector)
          status:
            default: {}
            description: NodeTaintLeaseStatus says where the lease stands and what it waits for.
            properties:
              admittedGeneration:
                description: |-
                  AdmittedGeneration is the generation at which a permanent lease passed the blast-radius limits.
                  Until it is edited again it takes every node that joins.
                format: int64
                type: integer
              blockers:
                description: Blockers lists what the lease waits for, up to 20, those that need a person first.
                items:
                  description: Blocker is one thing that a lease waits for.
                  properties:
                    budget:
                      description: Budget is the PodDisruptionBudget, as namespace/name. Several are joined by commas.
                      type: string
                    message:
                      description: Message says what happened and what to do.
                      type: string
                    needsPerson:
                      description: NeedsPerson is true when waiting will not help. It makes the lease Stalled.
                      type: boolean
                    node:
                      description: Node is where.
                      type: string
                    pod:
                      description: Pod is the pod, as namespace/name.
                      type: string
                    reason:
                      description: Reason is the kind of obstacle, for programs.
                      type: string
                    timedOut:
                      description: TimedOut is true when it has blocked for longer than eviction.timeout.
                      type: boolean
                  required:
                  - message
                  - node
                  - reason
                  type: object
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
              conditions:
                description: 'Conditions follow kstatus: Ready when the cluster is as the object wants it now, Stalled when a person is needed.'
                items:
                  description: Condition contains details for one aspect of the current state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      default: ""
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - reason
                  - status
                  - type
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
                x-kubernetes-validations:
                - message: write lastTransitionTime in RFC 3339
                  rule: self.all(c, c.lastTransitionTime > timestamp('1970-01-01T00:00:00Z'))
              expirationTime:
                description: ExpirationTime is when the lease ends. A permanent lease has none.
                format: date-time
                pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                type: string
              nodes:
                description: Nodes counts the lease's nodes.
                properties:
                  drained:
                    description: Drained nodes are held and empty.
                    format: int32
                    type: integer
                  held:
                    description: Held nodes carry the lease.
                    format: int32
                    type: integer
                  selected:
                    description: Selected nodes exist and match the lease.
                    format: int32
                    type: integer
                type: object
              observedGeneration:
                default: -1
                description: ObservedGeneration is the generation that this status describes, or -1 until the operator has seen the object.
                format: int64
                type: integer
              phase:
                description: Phase sums the lease up in a word.
                enum:
                - Pending
                - Active
                - Draining
                - Drained
                - Overdue
                - Expired
                type: string
              pods:
                description: Pods counts the pods on the nodes that the lease is emptying.
                properties:
                  blocked:
                    description: Blocked pods are due but cannot leave.
                    format: int32
                    type: integer
                  remaining:
                    description: Remaining pods have yet to leave, now or at their deadlines.
                    format: int32
                    type: integer
                  staying:
                    description: Staying pods are left in place by a Drain, DaemonSet and mirror pods aside.
                    format: int32
                    type: integer
                type: object
              staying:
                description: Staying lists up to 20 pods that a Drain leaves in place, DaemonSet and mirror pods aside.
                items:
                  description: Blocker is one thing that a lease waits for.
                  properties:
                    budget:
                      description: Budget is the PodDisruptionBudget, as namespace/name. Several are joined by commas.
                      type: string
                    message:
                      description: Message says what happened and what to do.
                      type: string
                    needsPerson:
                      description: NeedsPerson is true when waiting will not help. It makes the lease Stalled.
                      type: boolean
                    node:
                      description: Node is where.
                      type: string
                    pod:
                      description: Pod is the pod, as namespace/name.
                      type: string
                    reason:
                      description: Reason is the kind of obstacle, for programs.
                      type: string
                    timedOut:
                      description: TimedOut is true when it has blocked for longer than eviction.timeout.
                      type: boolean
                  required:
                  - message
                  - node
                  - reason
                  type: object
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}

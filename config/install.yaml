# Generated from config/ by make generate. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
    pod-security.kubernetes.io/enforce: restricted
  name: taintkeeper-system
---
apiVersion: v1
kind: Namespace
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
    pod-security.kubernetes.io/enforce: baseline
  name: taintkeeper-work
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  labels:
    app.kubernetes.io/name: taintkeeper
  name: maintenancewindows.taintkeeper.io
spec:
  group: taintkeeper.io
  names:
    categories:
    - taintkeeper
    kind: MaintenanceWindow
    listKind: MaintenanceWindowList
    plural: maintenancewindows
    shortNames:
    - mw
    singular: maintenancewindow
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
    - jsonPath: .status.nodes.done
      name: Done
      type: integer
    - jsonPath: .status.nodes.total
      name: Nodes
      type: integer
    - jsonPath: .status.nextStart
      name: Next
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.schedule.cron
      name: Cron
      priority: 1
      type: string
    - jsonPath: .spec.schedule.timeZone
      name: Zone
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          MaintenanceWindow takes nodes out of service a few at a time, on a schedule. Each is drained, worked on and seen
          healthy before its slot goes to the next.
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
            description: MaintenanceWindowSpec says which nodes are maintained, when, how many at a time, and what ends each node's turn.
            properties:
              blackouts:
                description: Blackouts are times at which the window stays closed. Those of the TaintPolicy apply too.
                items:
                  description: Blackout is a time at which no maintenance begins.
                  properties:
                    endTime:
                      description: EndTime is when the blackout ends, in RFC 3339.
                      format: date-time
                      pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                      type: string
                    reason:
                      description: Reason says why, such as "Year-end freeze".
                      maxLength: 1024
                      type: string
                    startTime:
                      description: StartTime is when the blackout begins, in RFC 3339.
                      format: date-time
                      pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                      type: string
                  required:
                  - endTime
                  - startTime
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .endTime
                    message: write a time after startTime
                    rule: self.startTime < self.endTime
                maxItems: 256
                type: array
                x-kubernetes-list-type: atomic
              eviction:
                description: |-
                  Eviction says how pods leave. In a window, mode defaults to Drain and timeout to 30m, and a drain that times out
                  is given up.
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
              gates:
                description: Gates must all be open before a node begins.
                items:
                  description: Gate is a check that must pass before a node begins.
                  properties:
                    name:
                      description: Name is what status calls the gate.
                      maxLength: 63
                      minLength: 1
                      type: string
                    prometheus:
                      description: Prometheus asks the server that the operator's --prometheus-url names.
                      properties:
                        query:
                          description: Query is an instant query in PromQL, such as ALERTS{severity="page",alertstate="firing"}.
                          maxLength: 8192
                          minLength: 1
                          type: string
                      required:
                      - query
                      type: object
                  required:
                  - name
                  - prometheus
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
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
              owner:
                description: Owner is the team or person to ask.
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: write the team or person to ask
                  rule: self.trim() != ""
              reason:
                description: Reason says why, for whoever meets this at three in the morning.
                maxLength: 1024
                type: string
                x-kubernetes-validations:
                - message: write why this is needed, such as a ticket
                  rule: self.trim() != ""
              rollout:
                description: Rollout says how the window moves from node to node.
                properties:
                  maxUnavailable:
                    anyOf:
                    - type: integer
                    - type: string
                    description: |-
                      MaxUnavailable is how many of the selected nodes may be out of service at once, as a number or a percentage of
                      them. Nodes that are down or cordoned for any reason count. The default is 1.
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: write a number from 1 to 100000, or a percentage from 1% to 100%
                      rule: 'type(self) == int ? (self >= 1 && self <= 100000) : self.matches(''^(100|[1-9][0-9]?)%$'')'
                  onFailure:
                    description: OnFailure is Halt (the default), which begins no node until a person acts, or Skip, which goes on within the limit.
                    enum:
                    - Halt
                    - Skip
                    type: string
                  soak:
                    description: Soak is how long a returned node must stay healthy before its slot goes to the next. The default is 0s.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: write whole weeks, days, hours, minutes and seconds, largest first, such as 90s, 1h30m, 3d or 2w (at most 999w, 9999d or 99999h)
                      rule: self != "" && self.matches('^([0-9]{1,3}w)?([0-9]{1,4}d)?([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,8}s)?$')
                  topologyKey:
                    description: |-
                      TopologyKey is a node label, such as topology.kubernetes.io/zone. Nodes with one value are finished before those
                      with the next begin.
                    maxLength: 317
                    type: string
                    x-kubernetes-validations:
                    - message: write a name of up to 63 letters, digits, '-', '_' or '.', after an optional lower-case domain and '/', such as example.com/bad-disk
                      rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && self.indexOf('/') <= 253
                type: object
              schedule:
                description: Schedule says when the window is open.
                properties:
                  cron:
                    description: |-
                      Cron says when the window opens: minute, hour, day of month, month and day of week, as in "0 22 * * SAT".
                      TUE#2 is a month's second Tuesday. If both days are restricted, either one opens the window.
                    maxLength: 512
                    type: string
                    x-kubernetes-validations:
                    - message: write five fields (minute, hour, day of month, month, day of week), such as '0 22 * * SAT'
                      rule: self.matches('^ *[^ =@]+( +[^ ]+){4} *$')
                  duration:
                    description: Duration is how long each opening lasts, in elapsed time, such as 6h.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: write a duration above zero
                      rule: self.matches('[1-9]')
                    - message: write whole weeks, days, hours, minutes and seconds, largest first, such as 90s, 1h30m, 3d or 2w (at most 999w, 9999d or 99999h)
                      rule: self != "" && self.matches('^([0-9]{1,3}w)?([0-9]{1,4}d)?([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,8}s)?$')
                  startTime:
                    description: StartTime opens the window once, in RFC 3339.
                    format: date-time
                    pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                    type: string
                  timeZone:
                    description: TimeZone is the IANA zone in which cron is read, such as Europe/Berlin or UTC.
                    maxLength: 64
                    minLength: 1
                    type: string
                required:
                - duration
                type: object
                x-kubernetes-validations:
                - message: write exactly one of cron and startTime
                  rule: has(self.cron) != has(self.startTime)
                - fieldPath: .timeZone
                  message: write the time zone that cron is read in, such as Europe/Berlin or UTC
                  rule: '!has(self.cron) || has(self.timeZone)'
              taints:
                description: |-
                  Taints go on each node for its turn, with a cordon. Unless one of them is NoExecute,
                  taintkeeper.io/maintenance:NoExecute is added, so that the node is drained.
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
                - message: 'node.kubernetes.io/out-of-service force-detaches volumes: use a lease for it'
                  rule: self.all(t, t.key != 'node.kubernetes.io/out-of-service')
                - message: write at most 15 taints, or make one of them NoExecute
                  rule: size(self) < 16 || self.exists(t, t.effect == 'NoExecute')
                - message: 'a NoExecute taint is first written as NoSchedule: give both effects of a key the same value'
                  rule: 'self.all(a, a.effect != ''NoExecute'' || self.all(b, b.effect != ''NoSchedule'' || a.key != b.key || (has(a.value) ? a.value : "") == (has(b.value) ? b.value : "")))'
              work:
                description: Work says what happens on a drained node.
                properties:
                  cronJobName:
                    description: |-
                      CronJobName names a suspended CronJob in the operator's work namespace. A Job made from it runs on each drained
                      node, with the node's name in NODE_NAME.
                    maxLength: 52
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                  doneWhen:
                    description: |-
                      DoneWhen says what ends the work. Manual: taintkeeper.io/done is set on the node's lease. Rebooted: the node's
                      boot ID has changed since it was drained. JobSucceeded: the node's Job has succeeded. Drained: the node is empty.
                      WindowCloses: the opening ends.
                    enum:
                    - Manual
                    - Rebooted
                    - JobSucceeded
                    - Drained
                    - WindowCloses
                    type: string
                  timeout:
                    description: |-
                      Timeout is how long the work may take, and then how long the node may take to be healthy again.
                      The default is 1h, except that Manual work may take any time.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: write a duration above zero
                      rule: self.matches('[1-9]')
                    - message: write whole weeks, days, hours, minutes and seconds, largest first, such as 90s, 1h30m, 3d or 2w (at most 999w, 9999d or 99999h)
                      rule: self != "" && self.matches('^([0-9]{1,3}w)?([0-9]{1,4}d)?([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,8}s)?$')
                required:
                - doneWhen
                type: object
                x-kubernetes-validations:
                - fieldPath: .cronJobName
                  message: 'JobSucceeded needs a Job: write the name of a suspended CronJob'
                  rule: self.doneWhen != 'JobSucceeded' || has(self.cronJobName)
            required:
            - owner
            - reason
            - schedule
            - work
            type: object
            x-kubernetes-validations:
            - message: write exactly one of nodeNames and nodeSelector
              rule: has(self.nodeNames) != has(self.nodeSelector)
          status:
            default: {}
            description: MaintenanceWindowStatus says where the roll stands, what it waits for, and how the last runs went.
            properties:
              closingTime:
                description: ClosingTime is when the window closes. It is set while the window is open.
                format: date-time
                pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                type: string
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
              history:
                description: History tells how the last 10 runs and openings ended, newest first.
                items:
                  description: RunReport tells how a run or an opening ended.
                  properties:
                    endTime:
                      description: EndTime is when it ended.
                      format: date-time
                      pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                      type: string
                    message:
                      description: Message gives the counts, and names the nodes that failed.
                      type: string
                    result:
                      description: Result is Succeeded, Failed, Incomplete, Missed or Skipped.
                      type: string
                    startTime:
                      description: StartTime is when the run or the opening began.
                      format: date-time
                      pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                      type: string
                  required:
                  - endTime
                  - result
                  - startTime
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              lastStart:
                description: LastStart says that openings scheduled up to this time are accounted for. A later one that has passed was missed.
                format: date-time
                pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                type: string
              nextStart:
                description: NextStart is when the window next opens, blackouts considered.
                format: date-time
                pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                type: string
              nodes:
                description: Nodes counts the nodes of that run or, before the first, those selected.
                properties:
                  done:
                    description: Done nodes were worked on and seen healthy.
                    format: int32
                    type: integer
                  failed:
                    description: Failed nodes could not be drained, failed their work, or were skipped.
                    format: int32
                    type: integer
                  inProgress:
                    description: InProgress nodes are having it.
                    format: int32
                    type: integer
                  pending:
                    description: Pending nodes wait for their turn.
                    format: int32
                    type: integer
                  total:
                    description: Total is the sum of the other counts.
                    format: int32
                    type: integer
                type: object
              observedGeneration:
                default: -1
                description: ObservedGeneration is the generation that this status describes, or -1 until the operator has seen the object.
                format: int64
                type: integer
              phase:
                description: Phase sums the window up in a word. The Ready condition's message says what it waits for.
                enum:
                - Scheduled
                - Rolling
                - Waiting
                - Finishing
                - Halted
                - Paused
                - Completed
                - Expired
                - Invalid
                type: string
              run:
                description: Run is the run in progress, or else the last one.
                properties:
                  endTime:
                    description: EndTime is when the run's last node was finished.
                    format: date-time
                    pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                    type: string
                  startTime:
                    description: StartTime is when the run began. Nodes made later are left for the next.
                    format: date-time
                    pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                    type: string
                required:
                - startTime
                type: object
              turns:
                description: Turns lists up to 20 nodes that are in hand, those that failed first.
                items:
                  description: NodeTurn says how far one node has come.
                  properties:
                    failed:
                      description: Failed is true if that step failed.
                      type: boolean
                    lease:
                      description: Lease is the node's lease, which takes the annotations taintkeeper.io/done, retry and skip.
                      type: string
                    message:
                      description: Message says what the node waits for.
                      type: string
                    node:
                      description: Node is the node's name.
                      type: string
                    since:
                      description: Since is when the step began.
                      format: date-time
                      pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                      type: string
                    stage:
                      description: Stage is the step that the node is at.
                      type: string
                  required:
                  - lease
                  - node
                  - stage
                  type: object
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: 'the name labels the window''s leases: write a metadata.name of at most 63 characters'
          rule: size(self.metadata.name) <= 63
    served: true
    storage: true
    subresources:
      status: {}
---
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintpolicies.taintkeeper.io
spec:
  group: taintkeeper.io
  names:
    categories:
    - taintkeeper
    kind: TaintPolicy
    listKind: TaintPolicyList
    plural: taintpolicies
    singular: taintpolicy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.totalFindings
      name: Findings
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          TaintPolicy sets the cluster's limits and its clean-up rules. There is one, named cluster.
          Without it the defaults apply: report, and remove nothing that is not ours.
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
            description: TaintPolicySpec holds the limits and rules.
            properties:
              blackouts:
                description: Blackouts are times at which no window begins a node.
                items:
                  description: Blackout is a time at which no maintenance begins.
                  properties:
                    endTime:
                      description: EndTime is when the blackout ends, in RFC 3339.
                      format: date-time
                      pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                      type: string
                    reason:
                      description: Reason says why, such as "Year-end freeze".
                      maxLength: 1024
                      type: string
                    startTime:
                      description: StartTime is when the blackout begins, in RFC 3339.
                      format: date-time
                      pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                      type: string
                  required:
                  - endTime
                  - startTime
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .endTime
                    message: write a time after startTime
                    rule: self.startTime < self.endTime
                maxItems: 256
                type: array
                x-kubernetes-list-type: atomic
              expectedTaints:
                description: ExpectedTaints are keys that are never stale, and whose tolerations are never orphaned. They outrank every rule.
                items:
                  description: KeyPattern is a taint's key, or the beginning of keys followed by '*', such as tmp.example.com/*.
                  maxLength: 317
                  type: string
                  x-kubernetes-validations:
                  - message: write a key such as maintenance, or a prefix such as tmp.example.com/*, with no value and no effect
                    rule: self.matches('^(([a-z0-9][-a-z0-9.]*/)?([A-Za-z0-9][-A-Za-z0-9_.]*)?[*]|([a-z0-9][-a-z0-9.]*/)?[A-Za-z0-9][-A-Za-z0-9_.]*)$')
                maxItems: 1024
                type: array
                x-kubernetes-list-type: atomic
              maxUnavailable:
                anyOf:
                - type: integer
                - type: string
                description: MaxUnavailable is the most nodes that leases which evict or cordon may hold together. The default is 33%.
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: write a number from 1 to 100000, or a percentage from 1% to 100%
                  rule: 'type(self) == int ? (self >= 1 && self <= 100000) : self.matches(''^(100|[1-9][0-9]?)%$'')'
              orphanedTolerations:
                description: |-
                  OrphanedTolerations say when a toleration that matches no taint is orphaned, and whether to remove it.
                  Removal edits the workload's template, which restarts its pods, and needs the role taintkeeper-workload-edits.
                items:
                  description: TolerationCleanupRule is a rule for orphaned tolerations.
                  properties:
                    action:
                      description: Action is Report (the default) or Remove.
                      enum:
                      - Report
                      - Remove
                      type: string
                    keys:
                      description: Keys are the keys, or prefixes ending in '*', that the rule is for.
                      items:
                        description: KeyPattern is a taint's key, or the beginning of keys followed by '*', such as tmp.example.com/*.
                        maxLength: 317
                        type: string
                        x-kubernetes-validations:
                        - message: write a key such as maintenance, or a prefix such as tmp.example.com/*, with no value and no effect
                          rule: self.matches('^(([a-z0-9][-a-z0-9.]*/)?([A-Za-z0-9][-A-Za-z0-9_.]*)?[*]|([a-z0-9][-a-z0-9.]*/)?[A-Za-z0-9][-A-Za-z0-9_.]*)$')
                      maxItems: 64
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: atomic
                    namespaceSelector:
                      description: NamespaceSelector narrows the rule to some namespaces. Without it the rule is for all of them.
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
                    olderThan:
                      description: OlderThan is how long the operator must have seen the taint there, or the toleration match nothing, without a break.
                      maxLength: 32
                      type: string
                      x-kubernetes-validations:
                      - message: write whole weeks, days, hours, minutes and seconds, largest first, such as 90s, 1h30m, 3d or 2w (at most 999w, 9999d or 99999h)
                        rule: self != "" && self.matches('^([0-9]{1,3}w)?([0-9]{1,4}d)?([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,8}s)?$')
                  required:
                  - keys
                  - olderThan
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .keys
                    message: Remove needs named keys or prefixes, never a bare *
                    rule: self.?action.orValue("") != 'Remove' || !self.keys.exists(k, k == '*')
                  - fieldPath: .keys
                    message: 'Remove cannot cover the keys that Kubernetes owns: node.kubernetes.io/*, node.cloudprovider.kubernetes.io/* and the control-plane taints'
                    rule: self.?action.orValue("") != 'Remove' || self.keys.all(k, k == '*' || !['node.kubernetes.io/', 'node.cloudprovider.kubernetes.io/', 'node-role.kubernetes.io/control-plane', 'node-role.kubernetes.io/master'].exists(own, k.startsWith(own) || (k.endsWith('*') && own.startsWith(k.substring(0, size(k) - 1)))))
                maxItems: 32
                type: array
                x-kubernetes-list-type: atomic
              staleTaints:
                description: |-
                  StaleTaints say when a taint that no lease holds is stale, and whether to remove it.
                  Of the rules that match a key, the one that names it most closely counts.
                items:
                  description: CleanupRule says what to do about some keys, and after how long.
                  properties:
                    action:
                      description: Action is Report (the default) or Remove.
                      enum:
                      - Report
                      - Remove
                      type: string
                    keys:
                      description: Keys are the keys, or prefixes ending in '*', that the rule is for.
                      items:
                        description: KeyPattern is a taint's key, or the beginning of keys followed by '*', such as tmp.example.com/*.
                        maxLength: 317
                        type: string
                        x-kubernetes-validations:
                        - message: write a key such as maintenance, or a prefix such as tmp.example.com/*, with no value and no effect
                          rule: self.matches('^(([a-z0-9][-a-z0-9.]*/)?([A-Za-z0-9][-A-Za-z0-9_.]*)?[*]|([a-z0-9][-a-z0-9.]*/)?[A-Za-z0-9][-A-Za-z0-9_.]*)$')
                      maxItems: 64
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: atomic
                    olderThan:
                      description: OlderThan is how long the operator must have seen the taint there, or the toleration match nothing, without a break.
                      maxLength: 32
                      type: string
                      x-kubernetes-validations:
                      - message: write whole weeks, days, hours, minutes and seconds, largest first, such as 90s, 1h30m, 3d or 2w (at most 999w, 9999d or 99999h)
                        rule: self != "" && self.matches('^([0-9]{1,3}w)?([0-9]{1,4}d)?([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,8}s)?$')
                  required:
                  - keys
                  - olderThan
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .keys
                    message: Remove needs named keys or prefixes, never a bare *
                    rule: self.?action.orValue("") != 'Remove' || !self.keys.exists(k, k == '*')
                  - fieldPath: .keys
                    message: 'Remove cannot cover the keys that Kubernetes owns: node.kubernetes.io/*, node.cloudprovider.kubernetes.io/* and the control-plane taints'
                    rule: self.?action.orValue("") != 'Remove' || self.keys.all(k, k == '*' || !['node.kubernetes.io/', 'node.cloudprovider.kubernetes.io/', 'node-role.kubernetes.io/control-plane', 'node-role.kubernetes.io/master'].exists(own, k.startsWith(own) || (k.endsWith('*') && own.startsWith(k.substring(0, size(k) - 1)))))
                maxItems: 32
                type: array
                x-kubernetes-list-type: atomic
            type: object
          status:
            default: {}
            description: TaintPolicyStatus reports on the policy, and sums up the audit.
            properties:
              checks:
                description: Checks counts the findings of each check that has any.
                items:
                  description: CheckCount is the number of findings of one check.
                  properties:
                    check:
                      description: Check is the check's name, such as stale-taint.
                      maxLength: 63
                      type: string
                    count:
                      description: Count is how many findings it has.
                      format: int32
                      type: integer
                  required:
                  - check
                  - count
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-list-map-keys:
                - check
                x-kubernetes-list-type: map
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
              findings:
                description: Findings are the first few of each check, gravest first. kubectl taintkeeper audit lists them all.
                items:
                  description: FindingSummary is one finding of the audit.
                  properties:
                    check:
                      description: Check is the check's name, such as stale-taint.
                      type: string
                    message:
                      description: Message says what is wrong and what to do.
                      type: string
                    object:
                      description: Object is the kind and name of what the finding is about, such as Deployment shop/web.
                      type: string
                    removalTime:
                      description: RemovalTime is when a Remove rule falls due for it.
                      format: date-time
                      pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                      type: string
                    severity:
                      description: Severity is error, warning or info.
                      type: string
                    since:
                      description: Since is when it began, at the latest.
                      format: date-time
                      pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                      type: string
                  required:
                  - check
                  - message
                  - object
                  - severity
                  type: object
                maxItems: 128
                type: array
                x-kubernetes-list-type: atomic
              observedGeneration:
                default: -1
                description: ObservedGeneration is the generation that this status describes, or -1 until the operator has seen the object.
                format: int64
                type: integer
              totalFindings:
                description: TotalFindings is how many findings the audit has.
                format: int32
                type: integer
            type: object
        type: object
        x-kubernetes-validations:
        - message: 'there is one TaintPolicy: write metadata.name: cluster'
          rule: self.metadata.name == 'cluster'
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  labels:
    app.kubernetes.io/name: taintkeeper
  name: tolerationpolicies.taintkeeper.io
spec:
  group: taintkeeper.io
  names:
    categories:
    - taintkeeper
    kind: TolerationPolicy
    listKind: TolerationPolicyList
    plural: tolerationpolicies
    shortNames:
    - tolpol
    singular: tolerationpolicy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.owner
      name: Owner
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .spec.placement.mode
      name: Placement
      type: string
    - jsonPath: .status.exclusion
      name: Exclusion
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.priority
      name: Priority
      priority: 1
      type: integer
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
        description: |-
          TolerationPolicy gives new pods tolerations and node affinity, and can keep all other pods from tolerating the same
          taints. It makes dedicated pools and failover tiers with no change to an application's manifests.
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
            description: TolerationPolicySpec says which pods are members and what they get. An edit changes no pod that already exists.
            properties:
              exclusive:
                description: Exclusive keeps pods that are not members from tolerating the same taints.
                properties:
                  action:
                    default: Deny
                    description: |-
                      Action is what an outsider meets: Deny refuses the pod, and Warn admits it with a warning.
                      A new Deny that would refuse a running DaemonSet only warns, until that namespace is exempt.
                    enum:
                    - Deny
                    - Warn
                    type: string
                  exemptNamespaces:
                    description: ExemptNamespaces may tolerate the taints without being members, as monitoring and storage agents must.
                    items:
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: set
                type: object
              failurePolicy:
                description: |-
                  FailurePolicy says what happens to a new member pod while the operator cannot be reached: Fail refuses it,
                  and Ignore admits it unchanged. The default is Fail with Required placement, and otherwise Ignore.
                enum:
                - Fail
                - Ignore
                type: string
              namespaceSelector:
                description: |-
                  NamespaceSelector picks namespaces by label. Use kubernetes.io/metadata.name to pick them by name.
                  kube-system, openshift-* and the operator's own namespaces are never picked.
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
              owner:
                description: Owner is the team or person to ask.
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: write the team or person to ask
                  rule: self.trim() != ""
              placement:
                description: Placement draws member pods to the pool's nodes. DaemonSet pods get none.
                properties:
                  mode:
                    default: Required
                    description: Mode is Required, to run members nowhere else, or Preferred, to let them spill over.
                    enum:
                    - Required
                    - Preferred
                    type: string
                  nodeSelector:
                    description: NodeSelector picks the pool's nodes.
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
                required:
                - nodeSelector
                type: object
              podSelector:
                description: PodSelector narrows the members to pods with these labels.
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
              priority:
                description: 'Priority decides where policies disagree about a pod: the higher wins, and among equals the first by name.'
                format: int32
                maximum: 1000000
                minimum: -1000000
                type: integer
              reason:
                description: Reason says why, for whoever meets this at three in the morning.
                maxLength: 1024
                type: string
                x-kubernetes-validations:
                - message: write why this is needed, such as a ticket
                  rule: self.trim() != ""
              serviceAccountNames:
                description: ServiceAccountNames narrows the members to pods that run as one of these service accounts.
                items:
                  maxLength: 253
                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                  type: string
                maxItems: 256
                minItems: 1
                type: array
                x-kubernetes-list-type: set
              tolerations:
                description: |-
                  Tolerations are added to each new member pod that lacks them. One for node.kubernetes.io/not-ready or
                  node.kubernetes.io/unreachable takes the place of the default 300 seconds; any other value that the pod chose stands.
                items:
                  description: Toleration is a toleration to give to pods. Unlike a pod's own, it must name a key.
                  properties:
                    effect:
                      description: Effect is the taint's effect. Without it, all three are tolerated.
                      enum:
                      - NoSchedule
                      - PreferNoSchedule
                      - NoExecute
                      type: string
                    key:
                      description: Key is the key of the taint to tolerate.
                      maxLength: 317
                      type: string
                      x-kubernetes-validations:
                      - message: write a name of up to 63 letters, digits, '-', '_' or '.', after an optional lower-case domain and '/', such as example.com/bad-disk
                        rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && self.indexOf('/') <= 253
                    operator:
                      description: Operator is Equal (the default), or Exists to tolerate every value.
                      enum:
                      - Equal
                      - Exists
                      type: string
                    tolerationSeconds:
                      description: TolerationSeconds is how long a pod may stay under a NoExecute taint. Without it, the pod stays for ever.
                      format: int64
                      maximum: 9000000000
                      minimum: 0
                      type: integer
                    value:
                      description: Value is the taint's value. Quote one that YAML would read as a number or a boolean.
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: write up to 63 letters, digits, '-', '_' or '.', beginning and ending with a letter or digit
                        rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$')
                  required:
                  - key
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .value
                    message: 'Exists matches every value: remove value, or the operator'
                    rule: self.?operator.orValue("") != 'Exists' || self.?value.orValue("") == ""
                  - fieldPath: .tolerationSeconds
                    message: 'only NoExecute has a time: write effect: NoExecute'
                    rule: '!has(self.tolerationSeconds) || self.?effect.orValue("") == ''NoExecute'''
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
            required:
            - namespaceSelector
            - owner
            - reason
            type: object
            x-kubernetes-validations:
            - fieldPath: .tolerations
              message: write at least one toleration, or a placement
              rule: size(self.?tolerations.orValue([])) > 0 || has(self.placement)
            - fieldPath: .exclusive
              message: write the tolerations that are to be exclusive
              rule: '!has(self.exclusive) || size(self.?tolerations.orValue([])) > 0'
            - fieldPath: .exclusive
              message: 'Kubernetes'' own keys cannot be exclusive: move that toleration to a policy of its own'
              rule: '!has(self.exclusive) || !has(self.tolerations) || self.tolerations.all(t, !t.key.startsWith(''node.kubernetes.io/'') && !t.key.startsWith(''node.cloudprovider.kubernetes.io/''))'
          status:
            default: {}
            description: TolerationPolicyStatus says whether the policy is in force.
            properties:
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
              exclusion:
                description: Exclusion is the action that is registered against outsiders. It is Warn while a new Deny is held back.
                enum:
                - Deny
                - Warn
                type: string
              namespacesToExempt:
                description: NamespacesToExempt lists up to 20 namespaces whose running DaemonSets hold a Deny back.
                items:
                  type: string
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
              observedGeneration:
                default: -1
                description: ObservedGeneration is the generation that this status describes, or -1 until the operator has seen the object.
                format: int64
                type: integer
              vettedDeny:
                description: |-
                  VettedDeny has the terms on which outsiders are refused. They follow the spec, unless an edit would refuse a
                  running DaemonSet that they admit. Neither an edit nor a DaemonSet that comes later turns them into a warning.
                properties:
                  exemptNamespaces:
                    description: ExemptNamespaces may tolerate the taints without being members.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  namespaceSelector:
                    description: |-
                      NamespaceSelector picks namespaces by label. Use kubernetes.io/metadata.name to pick them by name.
                      kube-system, openshift-* and the operator's own namespaces are never picked.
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
                  podSelector:
                    description: PodSelector narrows the members to pods with these labels.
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
                  serviceAccountNames:
                    description: ServiceAccountNames narrows the members to pods that run as one of these service accounts.
                    items:
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      type: string
                    maxItems: 256
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: set
                  taints:
                    description: Taints are those that outsiders may not tolerate.
                    items:
                      description: DeniedTaint is a taint that outsiders may not tolerate.
                      properties:
                        effect:
                          description: Effect is the taint's effect.
                          type: string
                        key:
                          description: Key is the taint's key.
                          type: string
                        value:
                          description: Value is the taint's value, or * for every value.
                          type: string
                      required:
                      - effect
                      - key
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - namespaceSelector
                - taints
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper
  namespace: taintkeeper-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper
  namespace: taintkeeper-system
rules:
- apiGroups:
  - ""
  resourceNames:
  - taintkeeper-ages
  resources:
  - configmaps
  verbs:
  - create
  - get
  - patch
- apiGroups:
  - ""
  resourceNames:
  - taintkeeper-webhook-certificate
  resources:
  - secrets
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - taintkeeper
  resources:
  - leases
  verbs:
  - get
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper
  namespace: taintkeeper-work
rules:
- apiGroups:
  - batch
  resources:
  - cronjobs
  verbs:
  - list
  - watch
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - create
  - delete
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper
rules:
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
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper-admin
rules:
- apiGroups:
  - taintkeeper.io
  resources:
  - nodetaintleases
  - maintenancewindows
  - taintpolicies
  - tolerationpolicies
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper-anchor
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper-editor
rules:
- apiGroups:
  - taintkeeper.io
  resources:
  - nodetaintleases
  - maintenancewindows
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - taintkeeper.io
  resources:
  - taintpolicies
  - tolerationpolicies
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper-metrics-reader
rules:
- nonResourceURLs:
  - /metrics
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: taintkeeper-viewer
rules:
- apiGroups:
  - taintkeeper.io
  resources:
  - nodetaintleases
  - maintenancewindows
  - taintpolicies
  - tolerationpolicies
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper
  namespace: taintkeeper-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: taintkeeper
subjects:
- kind: ServiceAccount
  name: taintkeeper
  namespace: taintkeeper-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper
  namespace: taintkeeper-work
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: taintkeeper
subjects:
- kind: ServiceAccount
  name: taintkeeper
  namespace: taintkeeper-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: taintkeeper
subjects:
- kind: ServiceAccount
  name: taintkeeper
  namespace: taintkeeper-system
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: metrics
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper-metrics
  namespace: taintkeeper-system
spec:
  ports:
  - name: metrics
    port: 8443
    targetPort: metrics
  selector:
    app.kubernetes.io/name: taintkeeper
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper-webhook
  namespace: taintkeeper-system
spec:
  ports:
  - name: webhook
    port: 443
    targetPort: 9443
  selector:
    app.kubernetes.io/name: taintkeeper
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper
  namespace: taintkeeper-system
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: taintkeeper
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
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper
  namespace: taintkeeper-system
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: taintkeeper
  unhealthyPodEvictionPolicy: AlwaysAllow

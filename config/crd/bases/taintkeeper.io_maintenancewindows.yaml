---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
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
            description: MaintenanceWindowSpec says which nodes are maintained, when,
              how many at a time, and what ends each node's turn.
            properties:
              blackouts:
                description: Blackouts are times at which the window stays closed.
                  Those of the TaintPolicy apply too.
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
                    description: 'EmptyDirPods decides, in Drain, about a pod that
                      would lose an emptyDir volume: Evict (the default) or Block.'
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
                    description: Timeout is how long a pod may block once it is due.
                      By default a lease waits 10m before it is Stalled.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: write whole weeks, days, hours, minutes and seconds,
                        largest first, such as 90s, 1h30m, 3d or 2w (at most 999w,
                        9999d or 99999h)
                      rule: self != "" && self.matches('^([0-9]{1,3}w)?([0-9]{1,4}d)?([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,8}s)?$')
                  unmanagedPods:
                    description: 'UnmanagedPods decides, in Drain, about a pod that
                      no controller would make again: Block (the default) or Evict.'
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
                      description: Prometheus asks the server that the operator's
                        --prometheus-url names.
                      properties:
                        query:
                          description: Query is an instant query in PromQL, such as
                            ALERTS{severity="page",alertstate="firing"}.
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
                description: NodeSelector picks nodes by label, and is followed as
                  labels change.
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
                          - message: write a name of up to 63 letters, digits, '-',
                              '_' or '.', after an optional lower-case domain and
                              '/', such as example.com/bad-disk
                            rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$')
                              && self.indexOf('/') <= 253
                        operator:
                          description: Operator relates the label to the values.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: Values are what In and NotIn compare the label
                            with.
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
                        message: write values with In and NotIn, and none with Exists
                          and DoesNotExist
                        rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                          && size(self.values) > 0)
                    maxItems: 16
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      description: LabelValue is the value of a label or a taint.
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: write up to 63 letters, digits, '-', '_' or '.',
                          beginning and ending with a letter or digit
                        rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$')
                    description: MatchLabels are labels that must be present with
                      these values.
                    maxProperties: 32
                    type: object
                    x-kubernetes-validations:
                    - message: write label keys such as pool or topology.kubernetes.io/zone
                      rule: self.all(key, key.matches('^([a-z0-9][-a-z0-9.]{0,252}/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-validations:
                - message: 'an empty selector would match everything: write matchLabels
                    or matchExpressions'
                  rule: (has(self.matchLabels) && size(self.matchLabels) > 0) || (has(self.matchExpressions)
                    && size(self.matchExpressions) > 0)
              owner:
                description: Owner is the team or person to ask.
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: write the team or person to ask
                  rule: self.trim() != ""
              reason:
                description: Reason says why, for whoever meets this at three in the
                  morning.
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
                    - message: write a number from 1 to 100000, or a percentage from
                        1% to 100%
                      rule: 'type(self) == int ? (self >= 1 && self <= 100000) : self.matches(''^(100|[1-9][0-9]?)%$'')'
                  onFailure:
                    description: OnFailure is Halt (the default), which begins no
                      node until a person acts, or Skip, which goes on within the
                      limit.
                    enum:
                    - Halt
                    - Skip
                    type: string
                  soak:
                    description: Soak is how long a returned node must stay healthy
                      before its slot goes to the next. The default is 0s.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: write whole weeks, days, hours, minutes and seconds,
                        largest first, such as 90s, 1h30m, 3d or 2w (at most 999w,
                        9999d or 99999h)
                      rule: self != "" && self.matches('^([0-9]{1,3}w)?([0-9]{1,4}d)?([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,8}s)?$')
                  topologyKey:
                    description: |-
                      TopologyKey is a node label, such as topology.kubernetes.io/zone. Nodes with one value are finished before those
                      with the next begin.
                    maxLength: 317
                    type: string
                    x-kubernetes-validations:
                    - message: write a name of up to 63 letters, digits, '-', '_'
                        or '.', after an optional lower-case domain and '/', such
                        as example.com/bad-disk
                      rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$')
                        && self.indexOf('/') <= 253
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
                    - message: write five fields (minute, hour, day of month, month,
                        day of week), such as '0 22 * * SAT'
                      rule: self.matches('^ *[^ =@]+( +[^ ]+){4} *$')
                  duration:
                    description: Duration is how long each opening lasts, in elapsed
                      time, such as 6h.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: write a duration above zero
                      rule: self.matches('[1-9]')
                    - message: write whole weeks, days, hours, minutes and seconds,
                        largest first, such as 90s, 1h30m, 3d or 2w (at most 999w,
                        9999d or 99999h)
                      rule: self != "" && self.matches('^([0-9]{1,3}w)?([0-9]{1,4}d)?([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,8}s)?$')
                  startTime:
                    description: StartTime opens the window once, in RFC 3339.
                    format: date-time
                    pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                    type: string
                  timeZone:
                    description: TimeZone is the IANA zone in which cron is read,
                      such as Europe/Berlin or UTC.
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
                  message: write the time zone that cron is read in, such as Europe/Berlin
                    or UTC
                  rule: '!has(self.cron) || has(self.timeZone)'
              taints:
                description: |-
                  Taints go on each node for its turn, with a cordon. Unless one of them is NoExecute,
                  taintkeeper.io/maintenance:NoExecute is added, so that the node is drained.
                items:
                  description: Taint is a taint to put on nodes.
                  properties:
                    effect:
                      description: Effect is what the taint does to pods that do not
                        tolerate it. Only NoExecute evicts.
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
                      - message: write a name of up to 63 letters, digits, '-', '_'
                          or '.', after an optional lower-case domain and '/', such
                          as example.com/bad-disk
                        rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$')
                          && self.indexOf('/') <= 253
                    value:
                      description: Value is the taint's value. Quote one that YAML
                        would read as a number or a boolean.
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: write up to 63 letters, digits, '-', '_' or '.',
                          beginning and ending with a letter or digit
                        rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$')
                  required:
                  - effect
                  - key
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .key
                    message: 'Kubernetes sets and clears this key itself: write a
                      key of your own, or cordon: true'
                    rule: '!(self.key in [''node.kubernetes.io/not-ready'', ''node.kubernetes.io/unreachable'',
                      ''node.kubernetes.io/unschedulable'', ''node.kubernetes.io/memory-pressure'',
                      ''node.kubernetes.io/disk-pressure'', ''node.kubernetes.io/pid-pressure'',
                      ''node.kubernetes.io/network-unavailable'', ''node.cloudprovider.kubernetes.io/uninitialized'',
                      ''node.cloudprovider.kubernetes.io/shutdown''])'
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - key
                - effect
                x-kubernetes-list-type: map
                x-kubernetes-validations:
                - message: 'node.kubernetes.io/out-of-service force-detaches volumes:
                    use a lease for it'
                  rule: self.all(t, t.key != 'node.kubernetes.io/out-of-service')
                - message: write at most 15 taints, or make one of them NoExecute
                  rule: size(self) < 16 || self.exists(t, t.effect == 'NoExecute')
                - message: 'a NoExecute taint is first written as NoSchedule: give
                    both effects of a key the same value'
                  rule: 'self.all(a, a.effect != ''NoExecute'' || self.all(b, b.effect
                    != ''NoSchedule'' || a.key != b.key || (has(a.value) ? a.value
                    : "") == (has(b.value) ? b.value : "")))'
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
                    - message: write whole weeks, days, hours, minutes and seconds,
                        largest first, such as 90s, 1h30m, 3d or 2w (at most 999w,
                        9999d or 99999h)
                      rule: self != "" && self.matches('^([0-9]{1,3}w)?([0-9]{1,4}d)?([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,8}s)?$')
                required:
                - doneWhen
                type: object
                x-kubernetes-validations:
                - fieldPath: .cronJobName
                  message: 'JobSucceeded needs a Job: write the name of a suspended
                    CronJob'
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
            description: MaintenanceWindowStatus says where the roll stands, what
              it waits for, and how the last runs went.
            properties:
              closingTime:
                description: ClosingTime is when the window closes. It is set while
                  the window is open.
                format: date-time
                pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                type: string
              conditions:
                description: 'Conditions follow kstatus: Ready when the cluster is
                  as the object wants it now, Stalled when a person is needed.'
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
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
                description: History tells how the last 10 runs and openings ended,
                  newest first.
                items:
                  description: RunReport tells how a run or an opening ended.
                  properties:
                    endTime:
                      description: EndTime is when it ended.
                      format: date-time
                      pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                      type: string
                    message:
                      description: Message gives the counts, and names the nodes that
                        failed.
                      type: string
                    result:
                      description: Result is Succeeded, Failed, Incomplete, Missed
                        or Skipped.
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
                description: LastStart says that openings scheduled up to this time
                  are accounted for. A later one that has passed was missed.
                format: date-time
                pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                type: string
              nextStart:
                description: NextStart is when the window next opens, blackouts considered.
                format: date-time
                pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                type: string
              nodes:
                description: Nodes counts the nodes of that run or, before the first,
                  those selected.
                properties:
                  done:
                    description: Done nodes were worked on and seen healthy.
                    format: int32
                    type: integer
                  failed:
                    description: Failed nodes could not be drained, failed their work,
                      or were skipped.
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
                description: ObservedGeneration is the generation that this status
                  describes, or -1 until the operator has seen the object.
                format: int64
                type: integer
              phase:
                description: Phase sums the window up in a word. The Ready condition's
                  message says what it waits for.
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
                    description: StartTime is when the run began. Nodes made later
                      are left for the next.
                    format: date-time
                    pattern: ^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$
                    type: string
                required:
                - startTime
                type: object
              turns:
                description: Turns lists up to 20 nodes that are in hand, those that
                  failed first.
                items:
                  description: NodeTurn says how far one node has come.
                  properties:
                    failed:
                      description: Failed is true if that step failed.
                      type: boolean
                    lease:
                      description: Lease is the node's lease, which takes the annotations
                        taintkeeper.io/done, retry and skip.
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
        - message: 'the name labels the window''s leases: write a metadata.name of
            at most 63 characters'
          rule: size(self.metadata.name) <= 63
    served: true
    storage: true
    subresources:
      status: {}

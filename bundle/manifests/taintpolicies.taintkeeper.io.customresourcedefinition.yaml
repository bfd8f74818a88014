# Generated from config/ by make generate. Do not edit.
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

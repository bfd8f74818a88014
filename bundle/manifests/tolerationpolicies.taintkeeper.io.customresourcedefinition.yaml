# Generated from config/ by make generate. Do not edit.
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

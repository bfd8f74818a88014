---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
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
  - name: v1alpha1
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
              maxUnavailable:
                anyOf:
                - type: integer
                - type: string
                description: MaxUnavailable is the most nodes that leases which evict
                  or cordon may hold together. The default is 33%.
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: write a number from 1 to 100000, or a percentage from 1%
                    to 100%
                  rule: 'type(self) == int ? (self >= 1 && self <= 100000) : self.matches(''^(100|[1-9][0-9]?)%$'')'
            type: object
          status:
            default: {}
            description: TaintPolicyStatus reports on the policy.
            properties:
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
                  - message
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
              observedGeneration:
                default: -1
                description: ObservedGeneration is the generation that this status
                  describes, or -1 until the operator has seen the object.
                format: int64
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

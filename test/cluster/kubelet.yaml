# How kwok plays the kubelets. kubelet.go explains the annotations.
# Each patch carries the pod's UID, so that a late one cannot land on a new pod of the same name.
apiVersion: config.kwok.x-k8s.io/v1alpha1
kind: KwokConfiguration
options:
  # Real kubelets do not queue behind one another.
  podPlayStageParallelism: 32
  # kwok applies no defaults to a file like this one.
  nodePlayStageParallelism: 4
  podsOnNodeSyncParallelism: 1
  cidr: 10.0.0.0/8
---
# Only a node that has never reported is touched, so a readiness or boot ID that a test sets will last.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: node-registers}
spec:
  resourceRef: {apiGroup: v1, kind: Node}
  selector:
    matchExpressions:
    - {key: .status.conditions, operator: DoesNotExist}
  steps:
  - patch:
      subresource: status
      root: status
      template: |
        capacity: {cpu: "1000", memory: 4Ti, pods: "1000"}
        allocatable: {cpu: "1000", memory: 4Ti, pods: "1000"}
        nodeInfo: {bootID: {{ Quote .metadata.uid }}}
        conditions:
        - {type: Ready, status: "True", reason: KubeletReady, lastHeartbeatTime: {{ Quote Now }}, lastTransitionTime: {{ Quote Now }}}
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: pod-runs}
spec:
  resourceRef: {apiGroup: v1, kind: Pod}
  selector:
    matchExpressions:
    - {key: .metadata.deletionTimestamp, operator: DoesNotExist}
    # It has yet to start, or its readiness is not what the annotation asks for.
    - key: >-
        .status.phase == "Pending" or (.status.phase == "Running" and
        any(.status.conditions[]?; .type == "Ready" and .status == "True") == (.metadata.annotations["kubelet.test/unready"] == "true"))
      operator: In
      values: ["true"]
  delay:
    durationFrom:
      jq: {expression: 'select(.status.phase == "Pending") | .metadata.annotations["kubelet.test/ready-after"]'}
  steps:
  - patch:
      subresource: status
      template: |
        {{ $ready := ne (dig "annotations" "kubelet.test/unready" "" .metadata) "true" }}
        {{ $started := Quote (or .status.startTime Now) }}
        metadata: {uid: {{ Quote .metadata.uid }}}
        status:
          phase: Running
          startTime: {{ $started }}
          conditions:
          - {type: Initialized, status: "True", lastTransitionTime: {{ $started }}}
          {{ range list "ContainersReady" "Ready" }}
          - {type: {{ . }}, status: {{ ternary "True" "False" $ready | Quote }}, lastTransitionTime: {{ Quote Now }}}
          {{ end }}
          containerStatuses:
          {{ range .spec.containers }}
          - {name: {{ Quote .name }}, image: {{ Quote .image }}, ready: {{ $ready }}, state: {running: {startedAt: {{ $started }}}}}
          {{ end }}
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: pod-finishes}
spec:
  resourceRef: {apiGroup: v1, kind: Pod}
  selector:
    matchExpressions:
    - {key: .metadata.deletionTimestamp, operator: DoesNotExist}
    - {key: .status.phase, operator: In, values: [Running]}
    - key: '.metadata.annotations["kubelet.test/outcome"] // (.metadata.ownerReferences[]? | select(.kind == "Job") | "Succeeded")'
      operator: In
      values: [Succeeded, Failed]
  delay:
    durationFrom:
      jq: {expression: '.metadata.annotations["kubelet.test/finish-after"]'}
  steps:
  - patch:
      subresource: status
      template: |
        {{ $phase := dig "annotations" "kubelet.test/outcome" "Succeeded" .metadata }}
        {{ $failed := eq $phase "Failed" }}
        metadata: {uid: {{ Quote .metadata.uid }}}
        status:
          phase: {{ $phase }}
          conditions:
          {{ range list "ContainersReady" "Ready" }}
          - {type: {{ . }}, status: "False", reason: PodCompleted, lastTransitionTime: {{ Quote Now }}}
          {{ end }}
          containerStatuses:
          {{ range .spec.containers }}
          - name: {{ Quote .name }}
            image: {{ Quote .image }}
            ready: false
            state:
              terminated: {exitCode: {{ ternary 1 0 $failed }}, reason: {{ ternary "Error" "Completed" $failed }}, finishedAt: {{ Quote Now }}}
          {{ end }}
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: pod-stops}
spec:
  resourceRef: {apiGroup: v1, kind: Pod}
  selector:
    matchExpressions:
    # kwok deletes by name alone. Its own delete sets the grace period to zero, and acting on that change
    # as well could take a StatefulSet's next pod.
    - {key: .metadata.deletionGracePeriodSeconds > 0, operator: In, values: ["true"]}
    - {key: '.metadata.annotations["kubelet.test/stuck"]', operator: NotIn, values: ["true"]}
  delay:
    durationFrom:
      jq: {expression: '.metadata.annotations["kubelet.test/stop-after"]'}
  steps:
  - delete: true

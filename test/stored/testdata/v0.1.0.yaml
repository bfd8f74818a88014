apiVersion: v1
items:
- apiVersion: v1
  kind: Node
  metadata:
    annotations:
      taintkeeper.io/leases: '{"version":1,"leases":[{"name":"drained","owner":"platform","reason":"Planned
        work","since":"2027-01-02T10:31:14.477Z","until":"2073-07-11T10:31:14Z","taints":[{"key":"disk","value":"bad","effect":"NoExecute","since":"2027-01-02T10:31:14.477Z","enforced":true}],"cordon":true,"mode":"Staged","drainedAt":"2027-01-02T10:31:15.581Z"}],"taints":[{"key":"disk","value":"bad","effect":"NoSchedule","origin":"Ours","since":"2027-01-02T10:31:14.477Z"},{"key":"disk","value":"bad","effect":"NoExecute","origin":"Ours","since":"2027-01-02T10:31:15.48Z"}],"cordon":"Found"}'
    creationTimestamp: "2027-01-02T10:31:12Z"
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: worker-1
      kubernetes.io/os: linux
    name: worker-1
    uid: 965dbb06-b3e2-4032-8159-93c35cc186c8
  spec:
    taints:
    - effect: PreferNoSchedule
      key: forgotten
      value: "yes"
    - effect: NoSchedule
      key: node.kubernetes.io/unschedulable
      timeAdded: "2027-01-02T10:31:12Z"
    - effect: NoSchedule
      key: disk
      value: bad
    - effect: NoExecute
      key: disk
      timeAdded: "2027-01-02T10:31:15Z"
      value: bad
    unschedulable: true
  status:
    allocatable:
      cpu: 1k
      memory: 4Ti
      pods: 1k
    capacity:
      cpu: 1k
      memory: 4Ti
      pods: 1k
    conditions:
    - lastHeartbeatTime: "2027-01-02T10:31:12Z"
      lastTransitionTime: "2027-01-02T10:31:12Z"
      reason: KubeletReady
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: a2bdf156-5e0b-497d-aa41-d2460dbe9251
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: Node
  metadata:
    annotations:
      taintkeeper.io/leases: '{"version":1,"leases":[{"name":"blocked","owner":"platform","reason":"Planned
        work","since":"2027-01-02T10:31:14.477Z","until":"2073-07-11T10:31:14Z","taints":[{"key":"power","effect":"NoExecute","since":"2027-01-02T10:31:14.477Z"}],"mode":"Drain"}],"taints":[{"key":"power","effect":"NoSchedule","origin":"Ours","since":"2027-01-02T10:31:14.477Z"}]}'
    creationTimestamp: "2027-01-02T10:31:12Z"
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: worker-2
      kubernetes.io/os: linux
    name: worker-2
    uid: f4ad73c8-abe6-4575-9a51-3a9dea182bf9
  spec:
    taints:
    - effect: NoSchedule
      key: power
  status:
    allocatable:
      cpu: 1k
      memory: 4Ti
      pods: 1k
    capacity:
      cpu: 1k
      memory: 4Ti
      pods: 1k
    conditions:
    - lastHeartbeatTime: "2027-01-02T10:31:12Z"
      lastTransitionTime: "2027-01-02T10:31:12Z"
      reason: KubeletReady
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: 8c0d0570-8243-4e93-9d1b-3d4a7b8491e1
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: Node
  metadata:
    annotations:
      taintkeeper.io/leases: '{"version":1,"leases":[{"name":"pool","owner":"platform","reason":"Planned
        work","since":"2027-01-02T10:31:14.472Z","taints":[{"key":"dedicated","value":"gpu","effect":"NoSchedule","since":"2027-01-02T10:31:14.472Z"}]}],"taints":[{"key":"dedicated","value":"gpu","effect":"NoSchedule","origin":"Ours","since":"2027-01-02T10:31:14.472Z"}]}'
    creationTimestamp: "2027-01-02T10:31:12Z"
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: worker-3
      kubernetes.io/os: linux
    name: worker-3
    uid: 192a88fc-46a7-432c-af59-febdf7833543
  spec:
    taints:
    - effect: NoSchedule
      key: dedicated
      value: gpu
  status:
    allocatable:
      cpu: 1k
      memory: 4Ti
      pods: 1k
    capacity:
      cpu: 1k
      memory: 4Ti
      pods: 1k
    conditions:
    - lastHeartbeatTime: "2027-01-02T10:31:12Z"
      lastTransitionTime: "2027-01-02T10:31:12Z"
      reason: KubeletReady
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: c66ac841-96a4-4576-a51c-7ab1d26f0b11
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: Node
  metadata:
    annotations:
      taintkeeper.io/maintained: '[{"window":"patch","run":"2027-01-02T10:31:14Z","finished":"2027-01-02T10:31:15Z"}]'
    creationTimestamp: "2027-01-02T10:31:12Z"
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: worker-4
      kubernetes.io/os: linux
    name: worker-4
    uid: a0549136-c866-4e06-959d-c70f9bd0040e
  spec: {}
  status:
    allocatable:
      cpu: 1k
      memory: 4Ti
      pods: 1k
    capacity:
      cpu: 1k
      memory: 4Ti
      pods: 1k
    conditions:
    - lastHeartbeatTime: "2027-01-02T10:31:12Z"
      lastTransitionTime: "2027-01-02T10:31:12Z"
      reason: KubeletReady
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ab78d6ce-da31-4460-b8b1-eed7641bb0ea
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: Node
  metadata:
    annotations:
      cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
      karpenter.sh/do-not-disrupt: "true"
      taintkeeper.io/leases: '{"version":1,"leases":[{"name":"patch-worker-5","owner":"platform","reason":"Kernel
        patches","window":"patch","since":"2027-01-02T10:31:15.931Z","until":"2073-07-11T10:31:12Z","taints":[{"key":"taintkeeper.io/maintenance","effect":"NoExecute","since":"2027-01-02T10:31:15.931Z"}],"cordon":true,"mode":"Drain","drainedAt":"2027-01-02T10:31:16.934Z","workBegun":true,"bootID":"7d27e3d6-acf4-421f-8c12-0c86b2a35ff5"}],"taints":[{"key":"taintkeeper.io/maintenance","effect":"NoSchedule","origin":"Ours","since":"2027-01-02T10:31:15.931Z"}],"cordon":"Ours","marks":["cluster-autoscaler.kubernetes.io/scale-down-disabled","karpenter.sh/do-not-disrupt","remediation.medik8s.io/exclude-from-remediation"]}'
    creationTimestamp: "2027-01-02T10:31:12Z"
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: worker-5
      kubernetes.io/os: linux
      remediation.medik8s.io/exclude-from-remediation: "true"
    name: worker-5
    uid: e319f6c4-6514-439a-9813-40d78c600ed9
  spec:
    taints:
    - effect: NoSchedule
      key: taintkeeper.io/maintenance
    - effect: NoSchedule
      key: node.kubernetes.io/unschedulable
      timeAdded: "2027-01-02T10:31:15Z"
    unschedulable: true
  status:
    allocatable:
      cpu: 1k
      memory: 4Ti
      pods: 1k
    capacity:
      cpu: 1k
      memory: 4Ti
      pods: 1k
    conditions:
    - lastHeartbeatTime: "2027-01-02T10:31:12Z"
      lastTransitionTime: "2027-01-02T10:31:12Z"
      reason: KubeletReady
      status: "True"
      type: Ready
    - lastHeartbeatTime: "2027-01-02T10:31:15Z"
      lastTransitionTime: "2027-01-02T10:31:15Z"
      message: Held by MaintenanceWindow patch
      reason: TaintkeeperWindow
      status: "True"
      type: MaintenanceInProgress
    - lastHeartbeatTime: "2027-01-02T10:31:16Z"
      lastTransitionTime: "2027-01-02T10:31:16Z"
      message: Held by MaintenanceWindow patch
      reason: TaintkeeperWindow
      status: "False"
      type: DrainInProgress
    - lastHeartbeatTime: "2027-01-02T10:31:16Z"
      lastTransitionTime: "2027-01-02T10:31:16Z"
      message: Held by MaintenanceWindow patch
      reason: TaintkeeperWindow
      status: "True"
      type: Drained
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: 7d27e3d6-acf4-421f-8c12-0c86b2a35ff5
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: Node
  metadata:
    annotations:
      taintkeeper.io/maintained: '[{"window":"once","run":"2027-01-02T10:31:14Z","finished":"2027-01-02T10:31:15Z"}]'
    creationTimestamp: "2027-01-02T10:31:12Z"
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: worker-6
      kubernetes.io/os: linux
    name: worker-6
    uid: 267b2fa7-9df4-489d-aa80-1167e80b9fc7
  spec: {}
  status:
    allocatable:
      cpu: 1k
      memory: 4Ti
      pods: 1k
    capacity:
      cpu: 1k
      memory: 4Ti
      pods: 1k
    conditions:
    - lastHeartbeatTime: "2027-01-02T10:31:12Z"
      lastTransitionTime: "2027-01-02T10:31:12Z"
      reason: KubeletReady
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: 80d77ddb-843e-4065-bed3-13228b6bea1c
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  binaryData:
    ages.json.gz: H4sIAAAAAAAA/2yNPUsEMRBA/8ox9UVm8nGZDVjaiqCVXXI7q4vLjiTxiyP/Xc7a7hWP9y7Q8qfMkMCijQbJoH0iTI4S+RuOJ2sD+Wc4Qs/r3hukC3xpfZNq6MqL1hftXfbbH2npocoi9V4fz68yf2wCieLEzIGjQ8QxjtB1k5r7qvtfawroAxcyhV00PuSTKeSymd0UlrMvzCVfPd1mqeZddTvcfa+tt0P6d2NPhGOM3wAAAP//abSfAtcAAAA=
  data:
    version: "1"
  kind: ConfigMap
  metadata:
    creationTimestamp: "2027-01-02T10:31:12Z"
    name: taintkeeper-ages
    namespace: taintkeeper-system
    uid: 26f4ff22-94bd-4ef4-a0be-76370e4ae8b0
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "2"
      taintkeeper.io/removed-tolerations: '{"version":1,"time":"2027-01-02T10:31:14.773708528Z","tolerations":[{"key":"old-pool","operator":"Exists","effect":"NoSchedule"}]}'
    creationTimestamp: "2027-01-02T10:31:12Z"
    generation: 2
    name: web
    namespace: shop
    uid: 950458b1-b837-45a6-b13a-d395fc4b88ba
  spec:
    progressDeadlineSeconds: 600
    replicas: 0
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: web
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: web
      spec:
        containers:
        - image: example.invalid/app:1
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
        tolerations:
        - effect: NoSchedule
          key: older-pool
          operator: Exists
  status:
    conditions:
    - lastTransitionTime: "2027-01-02T10:31:12Z"
      lastUpdateTime: "2027-01-02T10:31:12Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2027-01-02T10:31:12Z"
      lastUpdateTime: "2027-01-02T10:31:14Z"
      message: ReplicaSet "web-6b99cb87c7" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 2
    terminatingReplicas: 0
- apiVersion: taintkeeper.io/v1alpha1
  kind: TaintPolicy
  metadata:
    creationTimestamp: "2027-01-02T10:31:14Z"
    generation: 1
    name: cluster
    uid: 9d8b6938-e49d-4902-881b-8dfb72181d42
  spec:
    blackouts:
    - endTime: "2027-01-02T09:31:12Z"
      reason: freeze
      startTime: "2027-01-02T08:31:12Z"
    expectedTaints:
    - batch.example.com/*
    maxUnavailable: 100%
    orphanedTolerations:
    - action: Remove
      keys:
      - old-pool
      olderThan: 1s
    staleTaints:
    - keys:
      - forgotten
      olderThan: 1s
  status:
    checks:
    - check: stale-taint
      count: 1
    - check: orphaned-toleration
      count: 1
    conditions:
    - lastTransitionTime: "2027-01-02T10:31:14Z"
      message: The policy is in force, and no removal is due
      observedGeneration: 1
      reason: InForce
      status: "True"
      type: Ready
    findings:
    - check: stale-taint
      message: taint forgotten=yes:PreferNoSchedule has no known owner; remove it,
        give it an owner with kubectl taintkeeper adopt, or list it in expectedTaints
      object: Node worker-1
      severity: warning
      since: "2027-01-02T10:31:13Z"
    - check: orphaned-toleration
      message: toleration older-pool:NoSchedule matches no taint that the cluster
        has or expects; remove it, or list its key in expectedTaints
      object: Deployment shop/web
      severity: warning
      since: "2027-01-02T10:31:12Z"
    observedGeneration: 1
    totalFindings: 2
- apiVersion: taintkeeper.io/v1alpha1
  kind: TolerationPolicy
  metadata:
    creationTimestamp: "2027-01-02T10:31:14Z"
    generation: 1
    name: gpu
    uid: d7367be0-8db5-41ac-a63f-863eab1b8ef4
  spec:
    exclusive:
      action: Deny
      exemptNamespaces:
      - monitoring
    namespaceSelector:
      matchLabels:
        team: ml
    owner: gpu-owners
    placement:
      mode: Required
      nodeSelector:
        matchLabels:
          pool: gpu
    reason: Dedicated hardware
    tolerations:
    - effect: NoSchedule
      key: dedicated
      operator: Equal
      value: gpu
  status:
    conditions:
    - lastTransitionTime: "2027-01-02T10:31:15Z"
      message: The API server applies the policy to new pods
      observedGeneration: 1
      reason: InForce
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-02T10:31:14Z"
      message: No node matches pool=gpu; label one, unless the pool is scaled to zero
      observedGeneration: 1
      reason: NoNodes
      status: "False"
      type: NodesMatch
    exclusion: Deny
    observedGeneration: 1
    vettedDeny:
      exemptNamespaces:
      - monitoring
      namespaceSelector:
        matchLabels:
          team: ml
      taints:
      - effect: NoSchedule
        key: dedicated
        value: gpu
- apiVersion: taintkeeper.io/v1alpha1
  kind: MaintenanceWindow
  metadata:
    creationTimestamp: "2027-01-02T10:31:14Z"
    generation: 1
    name: once
    uid: 06d8f267-cd73-4bb7-8722-2d9c1b1011a0
  spec:
    nodeNames:
    - worker-6
    owner: platform
    reason: Kernel patches
    schedule:
      duration: 1h
      startTime: "2027-01-02T10:31:12Z"
    work:
      doneWhen: Drained
  status:
    closingTime: "2027-01-02T11:31:12Z"
    conditions:
    - lastTransitionTime: "2027-01-02T10:31:15Z"
      message: 1 of 1 nodes done
      observedGeneration: 1
      reason: Completed
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-02T10:31:14Z"
      message: Open until 2027-01-02T11:31:12Z
      observedGeneration: 1
      reason: Open
      status: "True"
      type: Open
    history:
    - endTime: "2027-01-02T10:31:15Z"
      message: 1 of 1 nodes done
      result: Succeeded
      startTime: "2027-01-02T10:31:14Z"
    lastStart: "2027-01-02T10:31:12Z"
    nodes:
      done: 1
      failed: 0
      inProgress: 0
      pending: 0
      total: 1
    observedGeneration: 1
    phase: Completed
    run:
      endTime: "2027-01-02T10:31:15Z"
      startTime: "2027-01-02T10:31:14Z"
- apiVersion: taintkeeper.io/v1alpha1
  kind: MaintenanceWindow
  metadata:
    creationTimestamp: "2027-01-02T10:31:14Z"
    generation: 1
    name: patch
    uid: d148f999-7369-41e9-8f49-3937311aea9d
  spec:
    nodeNames:
    - worker-4
    - worker-5
    owner: platform
    reason: Kernel patches
    schedule:
      duration: 999w9999d
      startTime: "2027-01-02T10:31:12Z"
    work:
      doneWhen: Manual
  status:
    closingTime: "2073-07-11T10:31:12Z"
    conditions:
    - lastTransitionTime: "2027-01-02T10:31:14Z"
      message: '1 of 2 nodes done; worker-5: waits for `kubectl taintkeeper done worker-5`'
      observedGeneration: 1
      reason: Rolling
      status: "False"
      type: Ready
    - lastTransitionTime: "2027-01-02T10:31:14Z"
      message: '1 of 2 nodes done; worker-5: waits for `kubectl taintkeeper done worker-5`'
      observedGeneration: 1
      reason: Rolling
      status: "True"
      type: Reconciling
    - lastTransitionTime: "2027-01-02T10:31:14Z"
      message: Open until 2073-07-11T10:31:12Z
      observedGeneration: 1
      reason: Open
      status: "True"
      type: Open
    lastStart: "2027-01-02T10:31:12Z"
    nodes:
      done: 1
      failed: 0
      inProgress: 1
      pending: 0
      total: 2
    observedGeneration: 1
    phase: Rolling
    run:
      startTime: "2027-01-02T10:31:14Z"
    turns:
    - lease: patch-worker-5
      message: waits for `kubectl taintkeeper done worker-5`
      node: worker-5
      since: "2027-01-02T10:31:16Z"
      stage: Working
- apiVersion: taintkeeper.io/v1alpha1
  kind: MaintenanceWindow
  metadata:
    creationTimestamp: "2027-01-02T10:31:14Z"
    generation: 1
    name: weekly
    uid: f4bc40be-b5ac-4c79-8355-d096c365ff53
  spec:
    nodeNames:
    - absent
    owner: platform
    reason: Kernel patches
    rollout:
      topologyKey: topology.kubernetes.io/zone
    schedule:
      cron: 0 22 * * SAT
      duration: 6h
      timeZone: Europe/Berlin
    work:
      doneWhen: Rebooted
  status:
    conditions:
    - lastTransitionTime: "2027-01-02T10:31:14Z"
      message: The window selects no node, exempt ones aside
      observedGeneration: 1
      reason: NoNodes
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-02T10:31:14Z"
      message: Closed
      observedGeneration: 1
      reason: Closed
      status: "False"
      type: Open
    lastStart: "2027-01-02T04:31:14Z"
    nextStart: "2027-01-02T21:00:00Z"
    nodes:
      done: 0
      failed: 0
      inProgress: 0
      pending: 0
      total: 0
    observedGeneration: 1
    phase: Scheduled
- apiVersion: taintkeeper.io/v1alpha1
  kind: NodeTaintLease
  metadata:
    creationTimestamp: "2027-01-02T10:31:14Z"
    generation: 1
    name: blocked
    uid: 04e126e5-e3d7-40b2-af02-f8a1f0fc85e2
  spec:
    duration: 999w9999d
    eviction:
      mode: Drain
    nodeNames:
    - worker-2
    owner: platform
    reason: Planned work
    taints:
    - effect: NoExecute
      key: power
  status:
    blockers:
    - budget: shop/db
      message: 'worker-2: pod shop/db waits for budget shop/db (1 of 1 must stay);
        add a replica or set eviction.onTimeout'
      node: worker-2
      pod: shop/db
      reason: DisruptionBudget
    conditions:
    - lastTransitionTime: "2027-01-02T10:31:14Z"
      message: 'worker-2: pod shop/db waits for budget shop/db (1 of 1 must stay);
        add a replica or set eviction.onTimeout'
      observedGeneration: 1
      reason: DisruptionBudget
      status: "False"
      type: Ready
    - lastTransitionTime: "2027-01-02T10:31:14Z"
      message: 'worker-2: pod shop/db waits for budget shop/db (1 of 1 must stay);
        add a replica or set eviction.onTimeout'
      observedGeneration: 1
      reason: DisruptionBudget
      status: "True"
      type: Reconciling
    - lastTransitionTime: "2027-01-02T10:31:14Z"
      message: 0 of 1 node drained, 1 pod to go
      observedGeneration: 1
      reason: Draining
      status: "False"
      type: Drained
    - lastTransitionTime: "2027-01-02T10:31:14Z"
      message: the lease ends at 2073-07-11T10:31:14Z
      observedGeneration: 1
      reason: NotExpired
      status: "False"
      type: Expired
    expirationTime: "2073-07-11T10:31:14Z"
    nodes:
      drained: 0
      held: 1
      selected: 1
    observedGeneration: 1
    phase: Draining
    pods:
      blocked: 1
      remaining: 1
      staying: 0
- apiVersion: taintkeeper.io/v1alpha1
  kind: NodeTaintLease
  metadata:
    creationTimestamp: "2027-01-02T10:31:14Z"
    generation: 1
    name: drained
    uid: 15c6f631-2618-46f0-b86a-81993f5d2fd2
  spec:
    cordon: true
    duration: 999w9999d
    nodeNames:
    - worker-1
    owner: platform
    reason: Planned work
    taints:
    - effect: NoExecute
      key: disk
      value: bad
  status:
    conditions:
    - lastTransitionTime: "2027-01-02T10:31:15Z"
      message: 1 node held and drained
      observedGeneration: 1
      reason: Drained
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-02T10:31:15Z"
      message: the pods are gone and their volumes detached
      observedGeneration: 1
      reason: Drained
      status: "True"
      type: Drained
    - lastTransitionTime: "2027-01-02T10:31:14Z"
      message: the lease ends at 2073-07-11T10:31:14Z
      observedGeneration: 1
      reason: NotExpired
      status: "False"
      type: Expired
    expirationTime: "2073-07-11T10:31:14Z"
    nodes:
      drained: 1
      held: 1
      selected: 1
    observedGeneration: 1
    phase: Drained
    pods:
      blocked: 0
      remaining: 0
      staying: 0
- apiVersion: taintkeeper.io/v1alpha1
  kind: NodeTaintLease
  metadata:
    creationTimestamp: "2027-01-02T10:31:14Z"
    generation: 1
    name: expired
    uid: ffb4e26b-f999-4537-89ae-e0c301b33731
  spec:
    cordon: true
    expirationTime: "2027-01-02T09:31:12Z"
    nodeNames:
    - worker-3
    owner: platform
    reason: Planned work
  status:
    conditions:
    - lastTransitionTime: "2027-01-02T10:31:14Z"
      message: the lease ended at 2027-01-02T09:31:12Z and holds no node
      observedGeneration: 1
      reason: Expired
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-02T10:31:14Z"
      message: the lease has no NoExecute taint, and evicts nothing
      observedGeneration: 1
      reason: NoEviction
      status: "False"
      type: Drained
    - lastTransitionTime: "2027-01-02T10:31:14Z"
      message: the lease ended at 2027-01-02T09:31:12Z
      observedGeneration: 1
      reason: Expired
      status: "True"
      type: Expired
    expirationTime: "2027-01-02T09:31:12Z"
    nodes:
      drained: 0
      held: 0
      selected: 1
    observedGeneration: 1
    phase: Expired
    pods:
      blocked: 0
      remaining: 0
      staying: 0
- apiVersion: taintkeeper.io/v1alpha1
  kind: NodeTaintLease
  metadata:
    annotations:
      taintkeeper.io/turn: '{"node":"worker-5","nodeUID":"e319f6c4-6514-439a-9813-40d78c600ed9","run":"2027-01-02T10:31:14Z","stage":"Working","since":"2027-01-02T10:31:16.935806687Z","closes":"2073-07-11T10:31:12Z","work":{"doneWhen":"Manual"},"bootID":"7d27e3d6-acf4-421f-8c12-0c86b2a35ff5"}'
    creationTimestamp: "2027-01-02T10:31:15Z"
    generation: 1
    labels:
      taintkeeper.io/window: patch
    name: patch-worker-5
    uid: 2c7189e8-17b8-4244-85cf-f3e4fe982f85
  spec:
    cordon: true
    eviction:
      mode: Drain
      timeout: 30m
    expirationTime: "2073-07-11T10:31:12Z"
    nodeNames:
    - worker-5
    onExpiry: Hold
    owner: platform
    reason: Kernel patches
    taints:
    - effect: NoExecute
      key: taintkeeper.io/maintenance
  status:
    conditions:
    - lastTransitionTime: "2027-01-02T10:31:16Z"
      message: 1 node held and drained
      observedGeneration: 1
      reason: Drained
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-02T10:31:16Z"
      message: the pods are gone and their volumes detached
      observedGeneration: 1
      reason: Drained
      status: "True"
      type: Drained
    - lastTransitionTime: "2027-01-02T10:31:15Z"
      message: the lease ends at 2073-07-11T10:31:12Z
      observedGeneration: 1
      reason: NotExpired
      status: "False"
      type: Expired
    expirationTime: "2073-07-11T10:31:12Z"
    nodes:
      drained: 1
      held: 1
      selected: 1
    observedGeneration: 1
    phase: Drained
    pods:
      blocked: 0
      remaining: 0
      staying: 0
- apiVersion: taintkeeper.io/v1alpha1
  kind: NodeTaintLease
  metadata:
    creationTimestamp: "2027-01-02T10:31:14Z"
    generation: 1
    name: pool
    uid: d223a314-d600-4c4f-ac9b-780a0ddd6580
  spec:
    nodeSelector:
      matchLabels:
        kubernetes.io/hostname: worker-3
    owner: platform
    permanent: true
    reason: Planned work
    taints:
    - effect: NoSchedule
      key: dedicated
      value: gpu
  status:
    admittedGeneration: 1
    conditions:
    - lastTransitionTime: "2027-01-02T10:31:14Z"
      message: 1 node held
      observedGeneration: 1
      reason: Held
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-02T10:31:14Z"
      message: the lease has no NoExecute taint, and evicts nothing
      observedGeneration: 1
      reason: NoEviction
      status: "False"
      type: Drained
    - lastTransitionTime: "2027-01-02T10:31:14Z"
      message: the lease has no end
      observedGeneration: 1
      reason: Permanent
      status: "False"
      type: Expired
    nodes:
      drained: 0
      held: 1
      selected: 1
    observedGeneration: 1
    phase: Active
    pods:
      blocked: 0
      remaining: 0
      staying: 0
kind: List

apiVersion: v1
items:
- apiVersion: v1
  kind: Node
  metadata:
    annotations:
      taintkeeper.io/leases: '{"version":1,"leases":[{"name":"drained","owner":"platform","reason":"Planned
        work","since":"2027-01-02T09:10:19.622Z","until":"2073-07-11T09:10:19Z","taints":[{"key":"disk","value":"bad","effect":"NoExecute","since":"2027-01-02T09:10:19.622Z","enforced":true}],"cordon":true,"mode":"Staged","drainedAt":"2027-01-02T09:10:20.774Z"}],"taints":[{"key":"disk","value":"bad","effect":"NoSchedule","origin":"Ours","since":"2027-01-02T09:10:19.622Z"},{"key":"disk","value":"bad","effect":"NoExecute","origin":"Ours","since":"2027-01-02T09:10:20.652Z"}],"cordon":"Found"}'
    creationTimestamp: "2027-01-02T09:10:18Z"
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: worker-1
      kubernetes.io/os: linux
    name: worker-1
    uid: bee14068-1f43-4662-926e-ac670c545a68
  spec:
    taints:
    - effect: PreferNoSchedule
      key: forgotten
      value: "yes"
    - effect: NoSchedule
      key: node.kubernetes.io/unschedulable
      timeAdded: "2027-01-02T09:10:18Z"
    - effect: NoSchedule
      key: disk
      value: bad
    - effect: NoExecute
      key: disk
      timeAdded: "2027-01-02T09:10:20Z"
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
    - lastHeartbeatTime: "2027-01-02T09:10:18Z"
      lastTransitionTime: "2027-01-02T09:10:18Z"
      reason: KubeletReady
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: 2f8ceecb-9eff-4149-9b88-33f60afac17a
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
        work","since":"2027-01-02T09:10:19.622Z","until":"2073-07-11T09:10:19Z","taints":[{"key":"power","effect":"NoExecute","since":"2027-01-02T09:10:19.622Z"}],"mode":"Drain"}],"taints":[{"key":"power","effect":"NoSchedule","origin":"Ours","since":"2027-01-02T09:10:19.622Z"}]}'
    creationTimestamp: "2027-01-02T09:10:18Z"
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: worker-2
      kubernetes.io/os: linux
    name: worker-2
    uid: 034f6177-31de-4e12-82a7-9a5a002c9004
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
    - lastHeartbeatTime: "2027-01-02T09:10:18Z"
      lastTransitionTime: "2027-01-02T09:10:18Z"
      reason: KubeletReady
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: bc7d530a-608c-41fb-aaa2-6e9dee8df49f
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
        work","since":"2027-01-02T09:10:19.584Z","taints":[{"key":"dedicated","value":"gpu","effect":"NoSchedule","since":"2027-01-02T09:10:19.584Z"}]}],"taints":[{"key":"dedicated","value":"gpu","effect":"NoSchedule","origin":"Ours","since":"2027-01-02T09:10:19.584Z"}]}'
    creationTimestamp: "2027-01-02T09:10:18Z"
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: worker-3
      kubernetes.io/os: linux
    name: worker-3
    uid: e06b8663-ed0c-4cfb-a592-aa2c402268eb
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
    - lastHeartbeatTime: "2027-01-02T09:10:18Z"
      lastTransitionTime: "2027-01-02T09:10:18Z"
      reason: KubeletReady
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ea8c2b9a-291d-47c7-9fe3-8c6bc8e95346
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
      taintkeeper.io/maintained: '[{"window":"patch","run":"2027-01-02T09:10:20Z","finished":"2027-01-02T09:10:23Z"}]'
    creationTimestamp: "2027-01-02T09:10:18Z"
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: worker-4
      kubernetes.io/os: linux
    name: worker-4
    uid: 1e29dfb9-2a16-4899-8bc7-bd031727255f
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
    - lastHeartbeatTime: "2027-01-02T09:10:18Z"
      lastTransitionTime: "2027-01-02T09:10:18Z"
      reason: KubeletReady
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: 68f6bd53-5449-448d-bac2-c5010f938612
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
        patches","window":"patch","since":"2027-01-02T09:10:23.12Z","until":"2073-07-11T09:10:19Z","taints":[{"key":"taintkeeper.io/maintenance","effect":"NoExecute","since":"2027-01-02T09:10:23.12Z"}],"cordon":true,"mode":"Drain","drainedAt":"2027-01-02T09:10:24.125Z","workBegun":true,"bootID":"afeefc49-9aab-4e62-a3e3-07bdb106888e"}],"taints":[{"key":"taintkeeper.io/maintenance","effect":"NoSchedule","origin":"Ours","since":"2027-01-02T09:10:23.12Z"}],"cordon":"Ours","marks":["cluster-autoscaler.kubernetes.io/scale-down-disabled","karpenter.sh/do-not-disrupt","remediation.medik8s.io/exclude-from-remediation"]}'
    creationTimestamp: "2027-01-02T09:10:18Z"
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: worker-5
      kubernetes.io/os: linux
      remediation.medik8s.io/exclude-from-remediation: "true"
    name: worker-5
    uid: 81d54944-4add-4947-81e3-21a53e8a774d
  spec:
    taints:
    - effect: NoSchedule
      key: taintkeeper.io/maintenance
    - effect: NoSchedule
      key: node.kubernetes.io/unschedulable
      timeAdded: "2027-01-02T09:10:23Z"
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
    - lastHeartbeatTime: "2027-01-02T09:10:18Z"
      lastTransitionTime: "2027-01-02T09:10:18Z"
      reason: KubeletReady
      status: "True"
      type: Ready
    - lastHeartbeatTime: "2027-01-02T09:10:23Z"
      lastTransitionTime: "2027-01-02T09:10:23Z"
      message: Held by MaintenanceWindow patch
      reason: TaintkeeperWindow
      status: "True"
      type: MaintenanceInProgress
    - lastHeartbeatTime: "2027-01-02T09:10:24Z"
      lastTransitionTime: "2027-01-02T09:10:24Z"
      message: Held by MaintenanceWindow patch
      reason: TaintkeeperWindow
      status: "False"
      type: DrainInProgress
    - lastHeartbeatTime: "2027-01-02T09:10:24Z"
      lastTransitionTime: "2027-01-02T09:10:24Z"
      message: Held by MaintenanceWindow patch
      reason: TaintkeeperWindow
      status: "True"
      type: Drained
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: afeefc49-9aab-4e62-a3e3-07bdb106888e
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
      taintkeeper.io/maintained: '[{"window":"once","run":"2027-01-02T09:10:19Z","finished":"2027-01-02T09:10:21Z"}]'
    creationTimestamp: "2027-01-02T09:10:18Z"
    labels:
      beta.kubernetes.io/os: linux
      kubernetes.io/hostname: worker-6
      kubernetes.io/os: linux
    name: worker-6
    uid: bdf1bf1d-d01b-4822-b006-d0c62fd550f9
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
    - lastHeartbeatTime: "2027-01-02T09:10:18Z"
      lastTransitionTime: "2027-01-02T09:10:18Z"
      reason: KubeletReady
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: 05a543ea-f49a-4743-a4ba-d0adeca987a0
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
    ages.json.gz: H4sIAAAAAAAA/2yNu07EMBAAf+W09S3yrp3YsURJi5CgonPOG4iIssg2L5387yjUdFOMZq5Q06dkiMCGPRpCw09mimQi041hHoIbp2c4Q0vr3irEK3xpeZOCdPCi5UVbk/32R2p8KLJIudfHy6vkj00gkp9CCGQoWO97P0PTTUpqq+5/rSTBXWzKOIdlRjemAedhJHTC1mfixQ728HTLUvBddTvdfa+11VP8dzOxs7333wAAAP//mSCQqdcAAAA=
  data:
    version: "1"
  kind: ConfigMap
  metadata:
    creationTimestamp: "2027-01-02T09:10:18Z"
    name: taintkeeper-ages
    namespace: taintkeeper-system
    uid: 1ad14295-3bdd-4680-8c44-1780bb4ee094
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "2"
      taintkeeper.io/removed-tolerations: '{"version":1,"time":"2027-01-02T09:10:20.80996502Z","tolerations":[{"key":"old-pool","operator":"Exists","effect":"NoSchedule"}]}'
    creationTimestamp: "2027-01-02T09:10:19Z"
    generation: 2
    name: web
    namespace: shop
    uid: ae84c3ad-b8fb-46a5-b561-4e237d12f353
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
    - lastTransitionTime: "2027-01-02T09:10:19Z"
      lastUpdateTime: "2027-01-02T09:10:19Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2027-01-02T09:10:19Z"
      lastUpdateTime: "2027-01-02T09:10:21Z"
      message: ReplicaSet "web-6b99cb87c7" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 2
    terminatingReplicas: 0
- apiVersion: taintkeeper.io/v1alpha1
  kind: TaintPolicy
  metadata:
    creationTimestamp: "2027-01-02T09:10:19Z"
    generation: 1
    name: cluster
    uid: e8841002-0091-4a14-83d2-53ab783ac6b6
  spec:
    blackouts:
    - endTime: "2027-01-02T08:10:19Z"
      reason: freeze
      startTime: "2027-01-02T07:10:19Z"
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
    - lastTransitionTime: "2027-01-02T09:10:21Z"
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
      since: "2027-01-02T09:10:18Z"
    - check: orphaned-toleration
      message: toleration older-pool:NoSchedule matches no taint that the cluster
        has or expects; remove it, or list its key in expectedTaints
      object: Deployment shop/web
      severity: warning
      since: "2027-01-02T09:10:19Z"
    observedGeneration: 1
    totalFindings: 2
- apiVersion: taintkeeper.io/v1alpha1
  kind: TolerationPolicy
  metadata:
    creationTimestamp: "2027-01-02T09:10:19Z"
    generation: 1
    name: gpu
    uid: d883f879-6083-4cf7-a99f-834a4e93602c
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
    - lastTransitionTime: "2027-01-02T09:10:22Z"
      message: The API server applies the policy to new pods
      observedGeneration: 1
      reason: InForce
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-02T09:10:19Z"
      message: No node matches pool=gpu; label one, unless the pool is scaled to zero
      observedGeneration: 1
      reason: NoNodes
      status: "False"
      type: NodesMatch
    exclusion: Deny
    observedGeneration: 1
    vettedDeny: 7e2bb85776fd2c81
- apiVersion: taintkeeper.io/v1alpha1
  kind: MaintenanceWindow
  metadata:
    creationTimestamp: "2027-01-02T09:10:19Z"
    generation: 1
    name: once
    uid: 08d1422b-8b9d-494c-8f02-81b6935e067f
  spec:
    nodeNames:
    - worker-6
    owner: platform
    reason: Kernel patches
    schedule:
      duration: 1h
      startTime: "2027-01-02T09:10:19Z"
    work:
      doneWhen: Drained
  status:
    closingTime: "2027-01-02T10:10:19Z"
    conditions:
    - lastTransitionTime: "2027-01-02T09:10:22Z"
      message: 1 of 1 nodes done
      observedGeneration: 1
      reason: Completed
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-02T09:10:19Z"
      message: Open until 2027-01-02T10:10:19Z
      observedGeneration: 1
      reason: Open
      status: "True"
      type: Open
    history:
    - endTime: "2027-01-02T09:10:21Z"
      message: 1 of 1 nodes done
      result: Succeeded
      startTime: "2027-01-02T09:10:19Z"
    lastStart: "2027-01-02T09:10:19Z"
    nodes:
      done: 1
      failed: 0
      inProgress: 0
      pending: 0
      total: 1
    observedGeneration: 1
    phase: Completed
    run:
      endTime: "2027-01-02T09:10:21Z"
      startTime: "2027-01-02T09:10:19Z"
- apiVersion: taintkeeper.io/v1alpha1
  kind: MaintenanceWindow
  metadata:
    creationTimestamp: "2027-01-02T09:10:19Z"
    generation: 1
    name: patch
    uid: 7b20674c-c005-4a1b-ba24-b9acf295a28b
  spec:
    nodeNames:
    - worker-4
    - worker-5
    owner: platform
    reason: Kernel patches
    schedule:
      duration: 999w9999d
      startTime: "2027-01-02T09:10:19Z"
    work:
      doneWhen: Manual
  status:
    closingTime: "2073-07-11T09:10:19Z"
    conditions:
    - lastTransitionTime: "2027-01-02T09:10:20Z"
      message: '1 of 2 nodes done; worker-5: waits for `kubectl taintkeeper done worker-5`'
      observedGeneration: 1
      reason: Rolling
      status: "False"
      type: Ready
    - lastTransitionTime: "2027-01-02T09:10:20Z"
      message: '1 of 2 nodes done; worker-5: waits for `kubectl taintkeeper done worker-5`'
      observedGeneration: 1
      reason: Rolling
      status: "True"
      type: Reconciling
    - lastTransitionTime: "2027-01-02T09:10:20Z"
      message: Open until 2073-07-11T09:10:19Z
      observedGeneration: 1
      reason: Open
      status: "True"
      type: Open
    lastStart: "2027-01-02T09:10:19Z"
    nodes:
      done: 1
      failed: 0
      inProgress: 1
      pending: 0
      total: 2
    observedGeneration: 1
    phase: Rolling
    run:
      startTime: "2027-01-02T09:10:20Z"
    turns:
    - lease: patch-worker-5
      message: waits for `kubectl taintkeeper done worker-5`
      node: worker-5
      since: "2027-01-02T09:10:24Z"
      stage: Working
- apiVersion: taintkeeper.io/v1alpha1
  kind: MaintenanceWindow
  metadata:
    creationTimestamp: "2027-01-02T09:10:19Z"
    generation: 1
    name: weekly
    uid: bbde1412-fb7f-4bc6-9f25-253581385f31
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
    - lastTransitionTime: "2027-01-02T09:10:19Z"
      message: The window selects no node, exempt ones aside
      observedGeneration: 1
      reason: NoNodes
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-02T09:10:19Z"
      message: Closed
      observedGeneration: 1
      reason: Closed
      status: "False"
      type: Open
    lastStart: "2027-01-02T03:10:19Z"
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
    creationTimestamp: "2027-01-02T09:10:19Z"
    generation: 1
    name: blocked
    uid: 7830e2bf-12ba-4474-9a95-dc399480f007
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
    - lastTransitionTime: "2027-01-02T09:10:19Z"
      message: 'worker-2: pod shop/db waits for budget shop/db (1 of 1 must stay);
        add a replica or set eviction.onTimeout'
      observedGeneration: 1
      reason: DisruptionBudget
      status: "False"
      type: Ready
    - lastTransitionTime: "2027-01-02T09:10:19Z"
      message: 'worker-2: pod shop/db waits for budget shop/db (1 of 1 must stay);
        add a replica or set eviction.onTimeout'
      observedGeneration: 1
      reason: DisruptionBudget
      status: "True"
      type: Reconciling
    - lastTransitionTime: "2027-01-02T09:10:19Z"
      message: 0 of 1 node drained, 1 pod to go
      observedGeneration: 1
      reason: Draining
      status: "False"
      type: Drained
    - lastTransitionTime: "2027-01-02T09:10:19Z"
      message: the lease ends at 2073-07-11T09:10:19Z
      observedGeneration: 1
      reason: NotExpired
      status: "False"
      type: Expired
    expirationTime: "2073-07-11T09:10:19Z"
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
    creationTimestamp: "2027-01-02T09:10:19Z"
    generation: 1
    name: drained
    uid: 8dcb2139-bd3b-48c1-9709-b6fb803d1da6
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
    - lastTransitionTime: "2027-01-02T09:10:20Z"
      message: 1 node held and drained
      observedGeneration: 1
      reason: Drained
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-02T09:10:20Z"
      message: the pods are gone and their volumes detached
      observedGeneration: 1
      reason: Drained
      status: "True"
      type: Drained
    - lastTransitionTime: "2027-01-02T09:10:19Z"
      message: the lease ends at 2073-07-11T09:10:19Z
      observedGeneration: 1
      reason: NotExpired
      status: "False"
      type: Expired
    expirationTime: "2073-07-11T09:10:19Z"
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
    creationTimestamp: "2027-01-02T09:10:19Z"
    generation: 1
    name: expired
    uid: 32e15c4c-9ac6-4c62-86b4-8e354ddd4af3
  spec:
    cordon: true
    expirationTime: "2027-01-02T08:10:19Z"
    nodeNames:
    - worker-3
    owner: platform
    reason: Planned work
  status:
    conditions:
    - lastTransitionTime: "2027-01-02T09:10:19Z"
      message: the lease ended at 2027-01-02T08:10:19Z and holds no node
      observedGeneration: 1
      reason: Expired
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-02T09:10:19Z"
      message: the lease has no NoExecute taint, and evicts nothing
      observedGeneration: 1
      reason: NoEviction
      status: "False"
      type: Drained
    - lastTransitionTime: "2027-01-02T09:10:19Z"
      message: the lease ended at 2027-01-02T08:10:19Z
      observedGeneration: 1
      reason: Expired
      status: "True"
      type: Expired
    expirationTime: "2027-01-02T08:10:19Z"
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
      taintkeeper.io/turn: '{"node":"worker-5","nodeUID":"81d54944-4add-4947-81e3-21a53e8a774d","run":"2027-01-02T09:10:20Z","stage":"Working","since":"2027-01-02T09:10:24.128461103Z","closes":"2073-07-11T09:10:19Z","work":{"doneWhen":"Manual"},"bootID":"afeefc49-9aab-4e62-a3e3-07bdb106888e"}'
    creationTimestamp: "2027-01-02T09:10:23Z"
    generation: 1
    labels:
      taintkeeper.io/window: patch
    name: patch-worker-5
    uid: a90b6a70-c17c-4c49-98af-3dedf3d02b78
  spec:
    cordon: true
    eviction:
      mode: Drain
      timeout: 30m
    expirationTime: "2073-07-11T09:10:19Z"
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
    - lastTransitionTime: "2027-01-02T09:10:24Z"
      message: 1 node held and drained
      observedGeneration: 1
      reason: Drained
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-02T09:10:24Z"
      message: the pods are gone and their volumes detached
      observedGeneration: 1
      reason: Drained
      status: "True"
      type: Drained
    - lastTransitionTime: "2027-01-02T09:10:23Z"
      message: the lease ends at 2073-07-11T09:10:19Z
      observedGeneration: 1
      reason: NotExpired
      status: "False"
      type: Expired
    expirationTime: "2073-07-11T09:10:19Z"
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
    creationTimestamp: "2027-01-02T09:10:19Z"
    generation: 1
    name: pool
    uid: d85fd25c-17ad-4ecd-a09b-99131ac1b8da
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
    - lastTransitionTime: "2027-01-02T09:10:19Z"
      message: 1 node held
      observedGeneration: 1
      reason: Held
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-02T09:10:19Z"
      message: the lease has no NoExecute taint, and evicts nothing
      observedGeneration: 1
      reason: NoEviction
      status: "False"
      type: Drained
    - lastTransitionTime: "2027-01-02T09:10:19Z"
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

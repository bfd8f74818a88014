items:
- carries:
  - taintkeeper.io/maintenance:NoExecute
  - cordon
  end: "2027-03-03T05:00:00Z"
  kind: NodeTaintLease
  name: rack-7
  nodes:
  - worker-2
  pods:
  - name: agent-2
    namespace: shop
    node: worker-2
    outcome: Stays
    why: belongs to a DaemonSet, which a Drain leaves
  - budget: shop/db
    due: "2027-03-03T03:00:00.001Z"
    name: db-1
    namespace: shop
    node: worker-2
    outcome: Blocked
    taint: taintkeeper.io/maintenance:NoExecute
    why: waits for budget shop/db (2 of 2 must stay); add a replica or set eviction.onTimeout
  - due: "2027-03-03T03:00:00.001Z"
    name: debug-shell
    namespace: shop
    node: worker-2
    outcome: Blocked
    taint: taintkeeper.io/maintenance:NoExecute
    why: 'has no controller to make it again; delete it, or set eviction.unmanagedPods:
      Evict'
  - due: "2027-03-03T03:00:00.001Z"
    name: index-0
    namespace: shop
    node: worker-2
    outcome: Goes
    stranded: true
    taint: taintkeeper.io/maintenance:NoExecute
    why: is evicted
  - name: probe-0
    namespace: shop
    node: worker-2
    outcome: Stays
    why: tolerates the taint for ever
  - due: "2027-03-03T03:10:00.001Z"
    name: report-0
    namespace: shop
    node: worker-2
    outcome: Goes
    taint: taintkeeper.io/maintenance:NoExecute
    why: is evicted
  - budget: shop/web
    due: "2027-03-03T03:00:00.001Z"
    name: web-0
    namespace: shop
    node: worker-2
    outcome: Goes
    taint: taintkeeper.io/maintenance:NoExecute
    why: is evicted within budget shop/web
  start: "2027-03-03T03:00:00Z"

# On the second Tuesday of each month, hand each database node to outside tooling once it is drained.
# The tooling runs this for all the nodes side by side, and the window decides whose turn it is:
#
#   kubectl wait "node/$NODE" --for=condition=Drained --timeout=8h
#   update-firmware "$NODE"
#   kubectl annotate nodetaintlease "firmware-$NODE" taintkeeper.io/done=true
#
# Stop at the first command that fails: a wait that times out means that the node is still in service.
apiVersion: taintkeeper.io/v1alpha1
kind: MaintenanceWindow
metadata:
  name: firmware
spec:
  owner: hardware
  reason: Monthly firmware updates
  nodeSelector:
    matchLabels: {pool: databases}
  schedule: {cron: "0 9 * * TUE#2", timeZone: America/New_York, duration: 8h}
  eviction: {timeout: 1h}
  work: {doneWhen: Manual, timeout: 2h}

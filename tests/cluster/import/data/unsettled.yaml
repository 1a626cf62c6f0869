# One machine is failing, one is preserved, one is chosen by the autoscaler and one is on its way out.
kind: MachineDeployment
metadata:
  name: worker
  annotations:
    node.machine.sapcloud.io/trigger-deletion-by-mcm: worker-a1-d~2026-03-02T11:59:50Z,gone~2026-03-02T11:00:00Z
    machine.sapcloud.io/last-deployment-replica-change-by-scaler-time: "2026-03-02T11:59:50Z"
spec: {replicas: 4}
---
- kind: Machine
  metadata:
    name: worker-a1-a
    labels: {node: a}
    ownerReferences: &set [{kind: MachineSet, name: worker-a1}]
  status:
    currentStatus: {phase: Unknown, lastUpdateTime: "2026-03-02T11:52:00Z"}
- kind: Machine
  metadata:
    name: worker-a1-b
    labels: {node: b}
    ownerReferences: *set
    annotations: {node.machine.sapcloud.io/preserve: now, machinepriority.machine.sapcloud.io: "5"}
  status:
    currentStatus: {phase: Running, preserveExpiryTime: "2026-03-04T12:00:00Z"}
- kind: Machine
  metadata: {name: worker-a1-c, labels: {node: c}, ownerReferences: *set}
  status: &running {currentStatus: {phase: Running}}
- kind: Machine
  metadata: {name: worker-a1-d, labels: {node: d}, ownerReferences: *set}
  status: *running
- kind: Machine
  metadata: {name: worker-a1-e, ownerReferences: *set, deletionTimestamp: "2026-03-02T11:58:00Z"}
  status: {currentStatus: {phase: Terminating}}
- kind: Machine
  metadata: {name: worker-a1-f, ownerReferences: *set}
  status: *running
---
- kind: Node
  metadata: {name: a}
  spec: {taints: [{key: node.kubernetes.io/unreachable, effect: NoExecute}]}
  status: {conditions: [{type: Ready, status: Unknown}]}
- kind: Node
  metadata: {name: c}
  spec: {unschedulable: true, taints: [{key: example.com/repair, effect: PreferNoSchedule}]}
  status: {conditions: [{type: Ready, status: "True", lastHeartbeatTime: "2026-03-02T12:00:00Z"}]}
- kind: Node
  metadata: {name: d}
  spec: {unschedulable: true, taints: [{key: ToBeDeletedByClusterAutoscaler, effect: NoSchedule}]}

# The worker pool is updating its second node.
apiVersion: v1
kind: List
items:
- apiVersion: machineconfiguration.openshift.io/v1
  kind: MachineConfigPool
  metadata: {name: master}
  status: {machineCount: 1, updatedMachineCount: 1}
- apiVersion: machineconfiguration.openshift.io/v1
  kind: MachineConfigPool
  metadata: {name: worker}
  spec: {maxUnavailable: 50%}
  status: {machineCount: 2, updatedMachineCount: 0}
- apiVersion: machine.openshift.io/v1beta1
  kind: MachineSet
  metadata: {name: demo-worker-a}
  spec: {replicas: 2, template: {spec: {providerSpec: {value: {password: HIDDEN}}}}}
- apiVersion: v1
  kind: Node
  metadata: {name: m0, labels: {node-role.kubernetes.io/master: "", node-role.kubernetes.io/worker: ""}}
  spec: {taints: [{key: node-role.kubernetes.io/master, effect: NoSchedule}]}
- apiVersion: v1
  kind: Node
  metadata: {name: w0, labels: {node-role.kubernetes.io/worker: ""}}
- apiVersion: v1
  kind: Node
  metadata:
    name: w1
    annotations:
      machineconfiguration.openshift.io/currentConfig: rendered-worker-1a2b
      machineconfiguration.openshift.io/desiredConfig: rendered-worker-3c4d
  spec: {unschedulable: true, taints: [{key: UpdateInProgress, effect: PreferNoSchedule}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: etcd-m0, ownerReferences: [{kind: Node, name: m0}]}
  spec: {nodeName: m0}
- apiVersion: v1
  kind: Pod
  metadata: {name: router}
  spec: {nodeName: w0}

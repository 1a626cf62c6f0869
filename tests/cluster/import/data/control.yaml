apiVersion: v1
items:
- apiVersion: machine.sapcloud.io/v1alpha1
  kind: MachineDeployment
  metadata:
    name: shoot--demo--shop-main-z1
    namespace: shoot--demo--shop
  spec:
    replicas: 2
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
    template:
      spec:
        class:
          kind: MachineClass
          name: shoot--demo--shop-main-z1-1f2e3
        drainTimeout: 30m0s
  status:
    replicas: 2
    updatedReplicas: 2
- apiVersion: machine.sapcloud.io/v1alpha1
  kind: MachineSet
  metadata:
    name: shoot--demo--shop-main-z1-7c9d4
    namespace: shoot--demo--shop
    ownerReferences:
    - controller: true
      kind: MachineDeployment
      name: shoot--demo--shop-main-z1
  spec:
    replicas: 2
- apiVersion: machine.sapcloud.io/v1alpha1
  kind: MachineClass
  metadata:
    name: shoot--demo--shop-main-z1-1f2e3
    namespace: shoot--demo--shop
  nodeTemplate:
    capacity:
      cpu: '4'
      memory: 16Gi
    zone: eu-1a
  providerSpec:
    userData: HIDDEN-user-data
  secretRef:
    name: HIDDEN-secret
- apiVersion: machine.sapcloud.io/v1alpha1
  kind: Machine
  metadata:
    annotations:
      machinepriority.machine.sapcloud.io: '3'
    creationTimestamp: '2026-03-01T08:01:00Z'
    labels:
      node: ip-10-0-0-1
    name: shoot--demo--shop-main-z1-7c9d4-xxxxx
    namespace: shoot--demo--shop
    ownerReferences:
    - controller: true
      kind: MachineSet
      name: shoot--demo--shop-main-z1-7c9d4
  spec:
    providerID: HIDDEN-id
  status:
    currentStatus:
      phase: Running
- apiVersion: machine.sapcloud.io/v1alpha1
  kind: Machine
  metadata:
    annotations:
      machinepriority.machine.sapcloud.io: '3'
    creationTimestamp: '2026-03-01T08:02:00Z'
    labels:
      node: ip-10-0-0-2
    name: shoot--demo--shop-main-z1-7c9d4-aaaaa
    namespace: shoot--demo--shop
    ownerReferences:
    - controller: true
      kind: MachineSet
      name: shoot--demo--shop-main-z1-7c9d4
  spec:
    providerID: HIDDEN-id
  status:
    currentStatus:
      phase: Running
- apiVersion: machine.sapcloud.io/v1alpha1
  kind: MachineDeployment
  metadata:
    name: shoot--demo--shop-main-z2
    namespace: shoot--demo--shop
  spec:
    replicas: 1
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
    template:
      spec:
        class:
          kind: MachineClass
          name: shoot--demo--shop-main-z2-1f2e3
        drainTimeout: 30m0s
  status:
    replicas: 1
    updatedReplicas: 1
- apiVersion: machine.sapcloud.io/v1alpha1
  kind: MachineSet
  metadata:
    name: shoot--demo--shop-main-z2-7c9d4
    namespace: shoot--demo--shop
    ownerReferences:
    - controller: true
      kind: MachineDeployment
      name: shoot--demo--shop-main-z2
  spec:
    replicas: 1
- apiVersion: machine.sapcloud.io/v1alpha1
  kind: MachineClass
  metadata:
    name: shoot--demo--shop-main-z2-1f2e3
    namespace: shoot--demo--shop
  nodeTemplate:
    capacity:
      cpu: '4'
      memory: 16Gi
    zone: eu-1b
  providerSpec:
    userData: HIDDEN-user-data
  secretRef:
    name: HIDDEN-secret
- apiVersion: machine.sapcloud.io/v1alpha1
  kind: Machine
  metadata:
    annotations:
      machinepriority.machine.sapcloud.io: '3'
    creationTimestamp: '2026-03-01T08:03:00Z'
    labels:
      node: ip-10-0-0-3
    name: shoot--demo--shop-main-z2-7c9d4-xxxxx
    namespace: shoot--demo--shop
    ownerReferences:
    - controller: true
      kind: MachineSet
      name: shoot--demo--shop-main-z2-7c9d4
  spec:
    providerID: HIDDEN-id
  status:
    currentStatus:
      phase: Running
- apiVersion: machine.sapcloud.io/v1alpha1
  kind: MachineDeployment
  metadata:
    name: shoot--demo--shop-db-z1
    namespace: shoot--demo--shop
  spec:
    replicas: 2
    strategy:
      inPlaceUpdate:
        maxSurge: 0
        maxUnavailable: 1
        orchestrationType: Auto
      type: InPlaceUpdate
    template:
      spec:
        class:
          kind: MachineClass
          name: shoot--demo--shop-db-z1-1f2e3
        disableHealthTimeout: true
        nodeTemplate:
          spec:
            taints:
            - effect: NoSchedule
              key: dedicated
              value: db
  status:
    replicas: 2
    updatedReplicas: 2
- apiVersion: machine.sapcloud.io/v1alpha1
  kind: MachineSet
  metadata:
    name: shoot--demo--shop-db-z1-7c9d4
    namespace: shoot--demo--shop
    ownerReferences:
    - controller: true
      kind: MachineDeployment
      name: shoot--demo--shop-db-z1
  spec:
    replicas: 2
- apiVersion: machine.sapcloud.io/v1alpha1
  kind: MachineClass
  metadata:
    name: shoot--demo--shop-db-z1-1f2e3
    namespace: shoot--demo--shop
  nodeTemplate:
    capacity:
      cpu: '4'
      memory: 16Gi
    zone: eu-1a
  providerSpec:
    userData: HIDDEN-user-data
  secretRef:
    name: HIDDEN-secret
- apiVersion: machine.sapcloud.io/v1alpha1
  kind: Machine
  metadata:
    annotations:
      machinepriority.machine.sapcloud.io: '3'
    creationTimestamp: '2026-03-01T08:04:00Z'
    labels:
      node: ip-10-0-0-4
    name: shoot--demo--shop-db-z1-7c9d4-xxxxx
    namespace: shoot--demo--shop
    ownerReferences:
    - controller: true
      kind: MachineSet
      name: shoot--demo--shop-db-z1-7c9d4
  spec:
    providerID: HIDDEN-id
  status:
    currentStatus:
      phase: Running
- apiVersion: machine.sapcloud.io/v1alpha1
  kind: Machine
  metadata:
    annotations:
      machinepriority.machine.sapcloud.io: '3'
    creationTimestamp: '2026-03-01T08:05:00Z'
    labels:
      node: ip-10-0-0-5
    name: shoot--demo--shop-db-z1-7c9d4-aaaaa
    namespace: shoot--demo--shop
    ownerReferences:
    - controller: true
      kind: MachineSet
      name: shoot--demo--shop-db-z1-7c9d4
  spec:
    providerID: HIDDEN-id
  status:
    currentStatus:
      phase: Running
- apiVersion: v1
  kind: Secret
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: '{"data":"HIDDEN"}

        '
    name: HIDDEN-name
    namespace: shoot--demo--shop
  stringData:
    password: HIDDEN-password
kind: List
metadata:
  resourceVersion: ''

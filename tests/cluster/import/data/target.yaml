apiVersion: v1
items:
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: '2026-03-01T08:11:00Z'
    labels:
      topology.kubernetes.io/zone: eu-1a
      worker.gardener.cloud/pool: main
    name: ip-10-0-0-1
  spec: {}
  status:
    allocatable:
      cpu: 3920m
      memory: 14680064Ki
      pods: '110'
    conditions:
    - lastHeartbeatTime: '2026-03-02T12:00:00Z'
      status: 'True'
      type: Ready
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: '2026-03-01T08:12:00Z'
    labels:
      topology.kubernetes.io/zone: eu-1a
      worker.gardener.cloud/pool: main
    name: ip-10-0-0-2
  spec: {}
  status:
    allocatable:
      cpu: 3920m
      memory: 14680064Ki
      pods: '110'
    conditions:
    - lastHeartbeatTime: '2026-03-02T12:00:00Z'
      status: 'True'
      type: Ready
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: '2026-03-01T08:13:00Z'
    labels:
      topology.kubernetes.io/zone: eu-1b
      worker.gardener.cloud/pool: main
    name: ip-10-0-0-3
  spec: {}
  status:
    allocatable:
      cpu: 3920m
      memory: 14680064Ki
      pods: '110'
    conditions:
    - lastHeartbeatTime: '2026-03-02T12:00:00Z'
      status: 'True'
      type: Ready
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: '2026-03-01T08:14:00Z'
    labels:
      topology.kubernetes.io/zone: eu-1a
      worker.gardener.cloud/pool: db
    name: ip-10-0-0-4
  spec:
    taints:
    - effect: NoSchedule
      key: dedicated
      value: db
  status:
    allocatable:
      cpu: 3920m
      memory: 14680064Ki
      pods: '110'
    conditions:
    - lastHeartbeatTime: '2026-03-02T12:00:00Z'
      status: 'True'
      type: Ready
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: '2026-03-01T08:15:00Z'
    labels:
      topology.kubernetes.io/zone: eu-1a
      worker.gardener.cloud/pool: db
    name: ip-10-0-0-5
  spec:
    taints:
    - effect: NoSchedule
      key: dedicated
      value: db
  status:
    allocatable:
      cpu: 3920m
      memory: 14680064Ki
      pods: '110'
    conditions:
    - lastHeartbeatTime: '2026-03-02T12:00:00Z'
      status: 'True'
      type: Ready
- apiVersion: v1
  kind: Pod
  metadata:
    labels:
      app: web
      pod-template-hash: 5d8f7
    name: web-5d8f7-1
    namespace: shop
    ownerReferences:
    - controller: true
      kind: ReplicaSet
      name: web-5d8f7
  spec:
    containers:
    - env:
      - name: TOKEN
        value: HIDDEN-env
      name: main
      resources:
        requests:
          cpu: 500m
          memory: 1Gi
    nodeName: ip-10-0-0-1
  status:
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    labels:
      app: web
      pod-template-hash: 5d8f7
    name: web-5d8f7-2
    namespace: shop
    ownerReferences:
    - controller: true
      kind: ReplicaSet
      name: web-5d8f7
  spec:
    containers:
    - env:
      - name: TOKEN
        value: HIDDEN-env
      name: main
      resources:
        requests:
          cpu: 500m
          memory: 1Gi
    nodeName: ip-10-0-0-2
  status:
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    labels:
      app: web
      pod-template-hash: 5d8f7
    name: web-5d8f7-3
    namespace: shop
    ownerReferences:
    - controller: true
      kind: ReplicaSet
      name: web-5d8f7
  spec:
    containers:
    - env:
      - name: TOKEN
        value: HIDDEN-env
      name: main
      resources:
        requests:
          cpu: 500m
          memory: 1Gi
    nodeName: ip-10-0-0-3
  status:
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    labels:
      app: postgres
    name: postgres-0
    namespace: shop
    ownerReferences:
    - controller: true
      kind: StatefulSet
      name: postgres
  spec:
    containers:
    - env:
      - name: TOKEN
        value: HIDDEN-env
      name: main
      resources:
        requests:
          cpu: '2'
          memory: 8Gi
    nodeName: ip-10-0-0-4
    nodeSelector:
      worker.gardener.cloud/pool: db
    terminationGracePeriodSeconds: 120
    volumes:
    - name: data
      persistentVolumeClaim:
        claimName: HIDDEN-claim
  status:
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    labels:
      app: postgres
    name: postgres-1
    namespace: shop
    ownerReferences:
    - controller: true
      kind: StatefulSet
      name: postgres
  spec:
    containers:
    - env:
      - name: TOKEN
        value: HIDDEN-env
      name: main
      resources:
        requests:
          cpu: '2'
          memory: 8Gi
    nodeName: ip-10-0-0-5
    nodeSelector:
      worker.gardener.cloud/pool: db
    terminationGracePeriodSeconds: 120
    volumes:
    - name: data
      persistentVolumeClaim:
        claimName: HIDDEN-claim
  status:
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    labels:
      app: proxy
    name: proxy-1
    namespace: kube-system
    ownerReferences:
    - controller: true
      kind: DaemonSet
      name: proxy
  spec:
    containers:
    - env:
      - name: TOKEN
        value: HIDDEN-env
      name: main
      resources:
        requests:
          cpu: 20m
    nodeName: ip-10-0-0-1
  status:
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    labels:
      app: proxy
    name: proxy-4
    namespace: kube-system
    ownerReferences:
    - controller: true
      kind: DaemonSet
      name: proxy
  spec:
    containers:
    - env:
      - name: TOKEN
        value: HIDDEN-env
      name: main
      resources:
        requests:
          cpu: 20m
    nodeName: ip-10-0-0-4
  status:
    phase: Running
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    name: web
    namespace: shop
  spec:
    minAvailable: 2
    selector:
      matchLabels:
        app: web
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    name: postgres
    namespace: shop
  spec:
    maxUnavailable: 50%
    selector:
      matchExpressions:
      - key: app
        operator: In
        values:
        - postgres
kind: List
metadata:
  resourceVersion: ''

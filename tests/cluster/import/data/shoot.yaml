apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  name: shop
  namespace: garden-demo
spec:
  credentialsBindingName: HIDDEN-binding
  kubernetes:
    clusterAutoscaler:
      expander: priority,least-waste
      scaleDownUnneededTime: 20m0s
      verbosity: 2
    kubeControllerManager:
      nodeMonitorGracePeriod: 50s
  provider:
    type: aws
    infrastructureConfig:
      accessKey: HIDDEN-key
    workers:
    - name: main
      minimum: 3
      maximum: 7
      maxSurge: 2
      maxUnavailable: 0
      zones: [eu-1a, eu-1b]
      caBundle: HIDDEN-bundle
      machineControllerManager:
        machineDrainTimeout: 30m0s
    - name: db
      minimum: 2
      maximum: 2
      updateStrategy: AutoInPlaceUpdate
      zones: [eu-1a]
      taints:
      - {key: dedicated, value: db, effect: NoSchedule}

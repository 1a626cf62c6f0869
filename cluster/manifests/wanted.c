#include "cluster/manifests/wanted.h"

// One list serves every kind, since an object's kind may be its last key. A bare key is wanted
// whole, and of one with `{}` only whether it is there.
static const char fields[] =
    "type:\nobject: {}\nauditID: {}\n"
    "kind:\n"
    "apiVersion:\n"
    "metadata:\n"
    "  {name, namespace, labels, creationTimestamp, deletionTimestamp,\n"
    "   ownerReferences: {kind, name, controller},\n"
    "   annotations:\n"
    "     {machinepriority.machine.sapcloud.io,\n"
    "      machine.sapcloud.io/marked-for-deletion-time,\n"
    "      machine.sapcloud.io/last-deployment-replica-change-by-scaler-time,\n"
    "      node.machine.sapcloud.io/preserve,\n"
    "      node.machine.sapcloud.io/last-applied-node-preserve-value,\n"
    "      node.machine.sapcloud.io/trigger-deletion-by-mcm,\n"
    "      cluster-autoscaler.kubernetes.io/scale-down-disabled,\n"
    "      cluster-autoscaler.kubernetes.io/scale-down-disabled-by-mcm,\n"
    "      machineconfiguration.openshift.io/currentConfig,\n"
    "      machineconfiguration.openshift.io/desiredConfig}}\n"
    "spec:\n"
    // Pods, nodes and budgets
    "  {nodeName, nodeSelector, terminationGracePeriodSeconds,\n"
    "   containers: {resources: {requests: &resources {cpu, memory}}},\n"
    "   initContainers: {restartPolicy, resources: {requests: *resources}},\n"
    "   volumes: {persistentVolumeClaim: {}, ephemeral: {}},\n"
    "   affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {}},\n"
    "              podAffinity: {}, podAntiAffinity: {}},\n"
    "   topologySpreadConstraints: {}, unschedulable, taints: {key, effect},\n"
    "   selector: {matchLabels, matchExpressions}, minAvailable, maxUnavailable,\n"
    // MCM's objects and MachineConfigPools
    "   replicas, paused, minReadySeconds, autoPreserveFailedMachineMax, class: {name},\n"
    "   strategy: {type, rollingUpdate, inPlaceUpdate}, configuration: {name},\n"
    "   template: {spec: {class: {name}, healthTimeout, creationTimeout, drainTimeout,\n"
    "                     machinePreserveTimeout, inPlaceUpdateTimeout, maxEvictRetries,\n"
    "                     disableHealthTimeout, nodeConditions: {},\n"
    "                     nodeTemplate: {spec: {taints: {key, effect}}}}},\n"
    // Shoots
    "   hibernation: {enabled},\n"
    "   provider: {workers: {name, minimum, maximum, maxSurge, maxUnavailable, priority, zones,\n"
    "                        updateStrategy, taints: {key, effect}, clusterAutoscaler: {},\n"
    "                        kubernetes: {kubelet: {maxPods}}, machineControllerManager}},\n"
    "   kubernetes: {kubelet: {maxPods}, kubeControllerManager: {nodeMonitorGracePeriod},\n"
    "                clusterAutoscaler}}\n"
    "nodeTemplate: {zone, capacity: *resources}\n"
    "status:\n"
    "  {phase, node, allocatable: {cpu, memory, pods},\n"
    "   conditions: {type, status, lastHeartbeatTime},\n"
    "   currentStatus: {phase, lastUpdateTime, preserveExpiryTime},\n"
    "   replicas, updatedReplicas, machineCount, updatedMachineCount, configuration: {name}}\n";

const Doc *wanted_record(void) {
    static Doc *list;
    if (list == NULL)
        list = doc_parse(fields, "the allow-list", NULL);
    return list;
}

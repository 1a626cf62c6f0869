#include "cluster/manifests/wanted.h"

#include <string.h>

#include "model/objects/metadata.h"

// One list serves every kind, since an object's kind may be its last key. DocSink has the notation.
// What stands under `*` is known not to bear on scaling; import lists any other key there as left
// out.
static const char metadata[] =
    "{name, namespace, uid, resourceVersion, labels, finalizers, creationTimestamp,\n"
    " deletionTimestamp, deletionGracePeriodSeconds, ownerReferences: {kind, name, controller},\n"
    " managedFields: {manager, time, subresource, fieldsV1: {'f:spec': {'f:unschedulable': {}}}},\n"
    " annotations:\n"
    "   {cluster-autoscaler.kubernetes.io/safe-to-evict,\n"
    "    autoscaler.gardener.cloud/scale-down-utilization-threshold,\n"
    "    autoscaler.gardener.cloud/scale-down-unneeded-time,\n"
    "    autoscaler.gardener.cloud/scale-down-unready-time,\n"
    "    autoscaler.gardener.cloud/max-node-provision-time,\n"
    "    machineconfiguration.openshift.io/currentConfig,\n"
    "    machineconfiguration.openshift.io/desiredConfig,\n"
    "    machineconfiguration.openshift.io/desiredDrain,\n"
    "    machineconfiguration.openshift.io/lastAppliedDrain,\n"
    "    machineconfiguration.openshift.io/state}}";

static const char other_annotations[] =
    "[node.machine.sapcloud.io/last-applied-anno-labels-taints, node.alpha.kubernetes.io/ttl,\n"
    " volumes.kubernetes.io/controller-managed-attach-detach]";

static const char pod_spec[] =
    "{nodeName, nodeSelector, terminationGracePeriodSeconds, affinity, tolerations, priority,\n"
    " topologySpreadConstraints, preemptionPolicy, priorityClassName, schedulerName, overhead,\n"
    " resources: &resources {requests: {cpu, memory, '*': []}},\n"
    " containers: {resources: *resources, ports: {hostPort}},\n"
    " initContainers: {restartPolicy, resources: *resources},\n"
    " volumes: {persistentVolumeClaim: {}, ephemeral: {}}, volumeClaimTemplates: {}}";

static const char machine_spec[] =
    "{class: {name}, providerID: {}, healthTimeout, creationTimeout, drainTimeout,\n"
    " machinePreserveTimeout, inPlaceUpdateTimeout, maxEvictRetries, disableHealthTimeout,\n"
    " nodeConditions, nodeTemplate: {metadata: {labels}, spec: {taints: {key, value, effect}}}}";

static const char other_fields[] =
    "[automountServiceAccountToken, dnsConfig, dnsPolicy, enableServiceLinks, "
    "ephemeralContainers,\n"
    " hostAliases, hostIPC, hostNetwork, hostPID, hostUsers, hostname, imagePullSecrets, os,\n"
    " restartPolicy, securityContext, serviceAccount, serviceAccountName, setHostnameAsFQDN,\n"
    " shareProcessNamespace, subdomain, activeDeadlineSeconds, podCIDR, podCIDRs, externalID,\n"
    " minReadySeconds, progressDeadlineSeconds, machineClass, serviceName, updateStrategy,\n"
    " persistentVolumeClaimRetentionPolicy, machineConfigSelector, addons, cloudProfile,\n"
    " cloudProfileName, controlPlane, credentialsBindingName, dns, extensions, maintenance,\n"
    " monitoring, purpose, region, secretBindingName, seedName, seedSelector, systemComponents,\n"
    " accessRestrictions, exposureClassName]";

static const char object[] =
    "kind:\n"
    "apiVersion:\n"
    "spec:\n"
    "  {unschedulable, taints: {key, value, effect}, selector: {matchLabels, matchExpressions},\n"
    "   minAvailable, maxUnavailable, unhealthyPodEvictionPolicy, renewTime, acquireTime,\n"
    "   holderIdentity: {}, leaseDurationSeconds, leaseTransitions,\n"
    // MCM's objects, MachineConfigPools, and the Deployments of controllers
    "   replicas, paused, revisionHistoryLimit, autoPreserveFailedMachineMax,\n"
    "   strategy: {type, rollingUpdate, inPlaceUpdate}, configuration: {name},\n"
    "   template: {metadata: {labels, annotations: "
    "{cluster-autoscaler.kubernetes.io/safe-to-evict}},\n"
    "              spec: {containers: {name, image, command, args}}},\n"
    // Shoots
    "   hibernation: {enabled, '*': []}, networking: {pods, nodes},\n"
    "   provider: {workers: {name, minimum, maximum, maxSurge, maxUnavailable, priority, zones,\n"
    "                        updateStrategy, labels, taints: {key, value, effect},\n"
    "                        clusterAutoscaler, machineControllerManager,\n"
    "                        kubernetes: {kubelet: {maxPods}},\n"
    "                        '*': [annotations, caBundle, cri, machine, providerConfig, volume,\n"
    "                              dataVolumes, kubeletDataVolumeName, sysctls, "
    "systemComponents]}},\n"
    "   kubernetes: {kubelet: {maxPods}, clusterAutoscaler, kubeScheduler: {profile, '*': []},\n"
    "                kubeControllerManager: {nodeMonitorGracePeriod, nodeCIDRMaskSize},\n"
    "                kubeAPIServer: {defaultUnreachableTolerationSeconds,\n"
    "                                defaultNotReadyTolerationSeconds}}}\n"
    "nodeTemplate: {zone, capacity: {cpu, memory}}\n"
    "status:\n"
    "  {phase, node, allocatable: {cpu, memory, pods}, nodeInfo: {bootID},\n"
    "   conditions: {type, status, reason, lastHeartbeatTime, lastTransitionTime},\n"
    "   containerStatuses: {restartCount, state: {waiting: {reason}}},\n"
    "   currentStatus: {phase, lastUpdateTime, preserveExpiryTime},\n"
    "   lastOperation: {type, state, errorCode, description, lastUpdateTime},\n"
    "   replicas, updatedReplicas, readyReplicas, availableReplicas, machineCount,\n"
    "   updatedMachineCount, readyMachineCount, configuration: {name},\n"
    "   expectedPods, currentHealthy, desiredHealthy, disruptionsAllowed}\n";

// What a watch event or an audit event has around its object.
static const char events[] =
    "{type, time, timestamp, auditID: {}, stage, verb, requestURI, userAgent, user: {username},\n"
    " objectRef: {resource, subresource, namespace, name, apiGroup}, responseStatus: {code, "
    "reason},\n"
    " requestReceivedTimestamp, stageTimestamp,\n"
    " requestObject: {target: {name}, dryRun, deleteOptions: {dryRun}}}";

static Doc *parse(const char *text) {
    Doc *doc = doc_parse(text, "the allow-list", NULL);
    assert(doc != NULL);
    return doc;
}

static void complete_spec(Doc *spec) {
    g_autoptr(Doc) of_pod = parse(pod_spec), of_machine = parse(machine_spec);
    doc_merge(spec, of_pod);
    doc_merge(spec, of_machine);
    doc_set(spec, "*", parse(other_fields));
}

static Doc *wanted_object(void) {
    Doc *wanted = parse(object), *spec = doc_get(wanted, "spec");
    Doc *annotations = doc_get(doc_set(wanted, "metadata", parse(metadata)), "annotations");
    MetadataKeys keys = metadata_keys();
    for (const MetadataKey *key = keys.items; key < keys.items + keys.count; key++)
        if (key->map == METADATA_ANNOTATION)
            doc_set(annotations, key->name, doc_new(DOC_NULL));
    doc_set(annotations, "*", parse(other_annotations));
    complete_spec(doc_get(doc_get(spec, "template"), "spec"));
    complete_spec(spec);
    return wanted;
}

const Doc *wanted_record(void) {
    static Doc *record;
    if (record != NULL)
        return record;
    g_autoptr(Doc) inner = wanted_object(), around = parse(events);
    record = doc_copy(inner);
    doc_merge(record, around);
    doc_set(record, "object", doc_copy(inner));
    doc_set(doc_set(record, "responseObject", doc_copy(inner)), "items", doc_copy(inner));
    return record;
}

static void visit_others(const Doc *part, GString *path, OtherKeyVisitor visit, void *data) {
    size_t length = path->len;
    for (guint i = 0; i < part->count; i++) {
        const Doc *item = part->items[i];
        if (g_strcmp0(item->key, "*") == 0) {
            for (guint k = 0; k < item->count; k++)
                visit(path->str, item->items[k]->text, data);
        } else if (item->count > 0) {
            if (item->key != NULL)
                g_string_append(g_string_append_c(path, '.'), item->key);
            visit_others(item, path, visit, data);
            g_string_truncate(path, length);
        }
    }
}

void wanted_visit_others(const Doc *part, const char *path, OtherKeyVisitor visit, void *data) {
    g_autoptr(GString) text = g_string_new(path);
    if (part != NULL)
        visit_others(part, text, visit, data);
}

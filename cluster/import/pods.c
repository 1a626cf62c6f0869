#include "cluster/import/pods.h"

#include <string.h>

#include "cluster/manifests/wanted.h"

#define REQUIRED "requiredDuringSchedulingIgnoredDuringExecution"
#define PREFERRED "preferredDuringSchedulingIgnoredDuringExecution"

static guint hash_sort(gconstpointer data) {
    const PodSort *sort = data;
    return g_direct_hash(sort->owner) * 31 + g_direct_hash(sort->labels) +
           g_direct_hash(sort->namespace) * 7 + (guint)sort->requests.millicores;
}

static gboolean is_same_sort(gconstpointer a, gconstpointer b) {
    return memcmp(a, b, sizeof(PodSort)) == 0; // NOLINT(bugprone-suspicious-memory-comparison)
}

PodPantry pod_pantry_new(void) {
    return (PodPantry){g_string_chunk_new(1 << 16),
                       g_hash_table_new_full(hash_sort, is_same_sort, g_free, NULL)};
}

void pod_pantry_clear(PodPantry *pantry) {
    g_string_chunk_free(pantry->texts);
    g_hash_table_unref(pantry->sorts);
}

// A NULL value is any.
static bool has_label(const char *labels, const char *key, const char *value) {
    g_autofree char *line = g_strconcat("\n", key, "=", value, "\n", NULL);
    return key != NULL && strstr(labels, line) != NULL;
}

static bool meets(const char *labels, const Doc *expression) {
    const char *key = text_at(expression, "key"), *relation = text_at(expression, "operator");
    if (strcmp(relation, "Exists") == 0 || strcmp(relation, "DoesNotExist") == 0)
        return has_label(labels, key, NULL) == (strcmp(relation, "Exists") == 0);
    bool listed = false;
    FOR_EACH_ITEM (value, field_at(expression, "values"))
        listed |= has_label(labels, key, value->text);
    return listed == (strcmp(relation, "In") == 0);
}

bool selector_takes(const Doc *selector, const char *labels) {
    FOR_EACH_ITEM (label, field_at(selector, "matchLabels"))
        if (!has_label(labels, label->key, label->text))
            return false;
    FOR_EACH_ITEM (expression, field_at(selector, "matchExpressions"))
        if (!meets(labels, expression))
            return false;
    return selector != NULL;
}

// Turns a pod's constraints into a workload's keys, and notes those that the model lacks.
typedef struct {
    const Doc *spec;
    const char *labels;
    Doc *keys;
    GString *omissions;
} Translator;

static void omit(Translator *translator, bool applies, const char *what) {
    if (applies && strstr(translator->omissions->str, what) == NULL)
        g_string_append_c(g_string_append(translator->omissions, what), '\n');
}

static Doc *ensure_list(Doc *map, const char *key) {
    return doc_get(map, key) != NULL ? doc_get(map, key) : doc_set(map, key, doc_new(DOC_LIST));
}

// A DaemonSet's controller ties each pod to its node by a field.
static void translate_node_affinity(Translator *translator, PodRole role) {
    const Doc *affinity = field_at(translator->spec, "affinity.nodeAffinity");
    g_autoptr(Doc) terms = doc_new(DOC_LIST);
    omit(translator, items_of(field_at(affinity, PREFERRED)) != NULL, "preferred node affinity");
    FOR_EACH_ITEM (term, field_at(affinity, REQUIRED ".nodeSelectorTerms")) {
        omit(translator, has_field(term, "matchFields") && role != POD_OF_DAEMON_SET,
             "node affinity by matchFields");
        if (items_of(field_at(term, "matchExpressions")) == NULL)
            return;
        copy_field(doc_append(terms, doc_new(DOC_MAP)), "matchExpressions",
                   field_at(term, "matchExpressions"));
    }
    if (terms->count > 0)
        copy_field(ensure_map(ensure_map(ensure_map(translator->keys, "affinity"), "nodeAffinity"),
                              REQUIRED),
                   "nodeSelectorTerms", terms);
}

static void translate_pod_affinity(Translator *translator, const char *strictness) {
    const Doc *affinity = field_at(translator->spec, "affinity");
    omit(translator, items_of(doc_get(field_at(affinity, "podAffinity"), strictness)) != NULL,
         "pod affinity");
    FOR_EACH_ITEM (item, doc_get(field_at(affinity, "podAntiAffinity"), strictness)) {
        bool is_weighted = has_field(item, "podAffinityTerm");
        const Doc *term = is_weighted ? field_at(item, "podAffinityTerm") : item;
        bool by_host = is_text_at(term, "topologyKey", LABEL_HOSTNAME),
             is_own = selector_takes(field_at(term, "labelSelector"), translator->labels);
        omit(translator, !by_host, "anti-affinity by anything but the host");
        omit(translator, by_host && !is_own, "anti-affinity to other workloads");
        if (!by_host || !is_own)
            continue;
        Doc *anti = ensure_map(ensure_map(translator->keys, "affinity"), "podAntiAffinity"),
            *kept = doc_append(doc_set(anti, strictness, doc_new(DOC_LIST)), doc_new(DOC_MAP));
        with_text(is_weighted ? ensure_map(kept, "podAffinityTerm") : kept, "topologyKey",
                  LABEL_HOSTNAME);
    }
}

static void translate_spread(Translator *translator, const Doc *spread) {
    const Doc *topology = field_at(spread, "topologyKey");
    bool by_host = is_text_at(topology, "", LABEL_HOSTNAME),
         is_strict = !is_text_at(spread, "whenUnsatisfiable", "ScheduleAnyway"),
         is_modelled = (by_host || is_text_at(topology, "", LABEL_ZONE)) &&
                       selector_takes(field_at(spread, "labelSelector"), translator->labels);
    omit(translator, !is_modelled, "spread by other keys than zone and host, or among other pods");
    omit(translator, is_modelled && by_host && is_strict,
         "strict spread over hosts; here it is a preference");
    if (!is_modelled)
        return;
    Doc *list = ensure_list(translator->keys, "topologySpreadConstraints");
    if (doc_find_item(list, "topologyKey", topology) < list->count)
        return;
    Doc *kept = doc_append(list, with_text(NULL, "topologyKey", topology->text));
    copy_field(kept, "maxSkew", field_at(spread, "maxSkew"));
    copy_field(kept, "minDomains", field_at(spread, "minDomains"));
    if (by_host || !is_strict)
        with_text(kept, "whenUnsatisfiable", "ScheduleAnyway");
}

// Admission gives every pod two of these, and its controller a DaemonSet's pods several more.
static bool is_usual(const Doc *toleration, PodRole role) {
    return g_str_has_prefix(text_at(toleration, "key"), "node.kubernetes.io/") &&
           (role == POD_OF_DAEMON_SET || is_text_at(toleration, "tolerationSeconds", "300"));
}

static void translate_tolerations(Translator *translator, PodRole role) {
    static const char *const keys[] = {"key", "operator", "value", "effect", "tolerationSeconds"};
    const Doc *tolerations = field_at(translator->spec, "tolerations");
    if (role == POD_OF_DAEMON_SET && tolerations != NULL) // without the key, it would tolerate all
        ensure_list(translator->keys, "tolerations");
    FOR_EACH_ITEM (toleration, tolerations) {
        if (is_usual(toleration, role))
            continue;
        Doc *kept = doc_append(ensure_list(translator->keys, "tolerations"), doc_new(DOC_MAP));
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            if (*text_at(toleration, keys[i]) != '\0')
                with_text(kept, keys[i], text_at(toleration, keys[i]));
    }
}

static void note_other(const char *path, const char *key, void *data) {
    g_autofree char *what = g_strconcat(path, ".", key, NULL);
    omit(data, !g_str_has_suffix(path, "requests") || strcmp(key, "ephemeral-storage") != 0, what);
}

static void translate(Translator *translator, const Doc *pod, PodRole role) {
    const Doc *spec = translator->spec,
              *evictable = annotation_of(pod, "cluster-autoscaler.kubernetes.io/safe-to-evict");
    FOR_EACH_ITEM (term, field_at(spec, "nodeSelector"))
        if (term->key != NULL &&
            !(g_str_has_suffix(term->key, "kubernetes.io/os") && is_text_at(term, "", "linux")))
            copy_field(ensure_map(translator->keys, "nodeSelector"), term->key, term);
    translate_node_affinity(translator, role);
    translate_pod_affinity(translator, REQUIRED);
    translate_pod_affinity(translator, PREFERRED);
    FOR_EACH_ITEM (spread, field_at(spec, "topologySpreadConstraints"))
        translate_spread(translator, spread);
    translate_tolerations(translator, role);
    if (!is_text_at(spec, "priority", "0"))
        copy_field(translator->keys, "priority", field_at(spec, "priority"));
    if (is_text_at(spec, "preemptionPolicy", "Never"))
        with_text(translator->keys, "preemptionPolicy", "Never");
    if (is_text_at(evictable, "", "true") || is_text_at(evictable, "", "false"))
        with_text(ensure_map(translator->keys, "annotations"), "safe-to-evict", evictable->text);
    omit(translator, has_field(spec, "priorityClassName") && !has_field(spec, "priority"),
         "priority class, whose value only a pod has");
    omit(translator,
         has_field(spec, "schedulerName") &&
             !is_text_at(spec, "schedulerName", "default-scheduler"),
         "scheduler of its own");
    FOR_EACH_ITEM (container, field_at(spec, "containers"))
        FOR_EACH_ITEM (port, field_at(container, "ports"))
            omit(translator, has_field(port, "hostPort") && role != POD_OF_DAEMON_SET, "hostPort");
    wanted_visit_others(spec, "spec", note_other, translator);
}

// As the scheduler counts: sidecars run beside everything after them, other init containers alone.
// What the pod asks for as a whole replaces that.
static Resources requests_of(const Doc *spec, GError **error) {
    Resources running = {0}, peak = {0}, whole = resources_at(spec, "resources.requests", error);
    FOR_EACH_ITEM (container, field_at(spec, "initContainers")) {
        Resources need = resources_at(container, "resources.requests", error);
        resources_add(&need, running, 1);
        if (is_text_at(container, "restartPolicy", "Always"))
            running = need;
        peak = (Resources){MAX(peak.millicores, need.millicores), MAX(peak.bytes, need.bytes)};
    }
    FOR_EACH_ITEM (container, field_at(spec, "containers"))
        resources_add(&running, resources_at(container, "resources.requests", error), 1);
    Resources sum = {whole.millicores > 0 ? whole.millicores
                                          : MAX(peak.millicores, running.millicores),
                     whole.bytes > 0 ? whole.bytes : MAX(peak.bytes, running.bytes)};
    resources_add(&sum, resources_at(spec, "overhead", error), 1);
    return (Resources){MIN(sum.millicores, MAX_QUANTITY), MIN(sum.bytes, MAX_QUANTITY)};
}

static PodRole role_of(const Doc *controller) {
    const char *kind = text_at(controller, "kind");
    return strcmp(kind, "Node") == 0          ? POD_STATIC
           : strcmp(kind, "DaemonSet") == 0   ? POD_OF_DAEMON_SET
           : strcmp(kind, "StatefulSet") == 0 ? POD_OF_STATEFUL_SET
                                              : POD_OF_DEPLOYMENT;
}

static char *workload_name(const Doc *pod) {
    const char *owner = text_at(owner_of(pod), "name"), *hash = label_of(pod, "pod-template-hash");
    if (*owner == '\0' || !is_text_at(pod, "kind", "Pod"))
        return g_strdup(name_of(pod));
    bool hashed =
        *hash != '\0' && strlen(owner) > strlen(hash) + 1 && g_str_has_suffix(owner, hash);
    return g_strndup(owner, strlen(owner) - (hashed ? strlen(hash) + 1 : 0));
}

static const PodSort *sort_of(PodPantry *pantry, const Doc *object, const Doc *pod,
                              GError **error) {
    g_autofree char *owner = workload_name(object);
    g_autoptr(GString) labels = g_string_new("\n"), omissions = g_string_new("");
    FOR_EACH_ITEM (label, field_at(pod, "metadata.labels")) {
        g_string_append_c(g_string_append(labels, label->key != NULL ? label->key : ""), '=');
        g_string_append_c(g_string_append(labels, label->text), '\n');
    }
    g_autoptr(Doc) keys = doc_new(DOC_MAP);
    const Doc *spec = field_at(pod, "spec");
    PodRole role = role_of(pod == object ? owner_of(pod) : object);
    translate(&(Translator){spec, labels->str, keys, omissions}, pod, role);
    g_autofree char *constraints = doc_to_line(keys);
    GStringChunk *texts = pantry->texts;
    PodSort sort = {.namespace = g_string_chunk_insert_const(texts, namespace_of(object)),
                    .owner = g_string_chunk_insert_const(texts, owner),
                    .labels = g_string_chunk_insert_const(texts, labels->str),
                    .constraints = g_string_chunk_insert_const(texts, constraints),
                    .omissions = g_string_chunk_insert_const(texts, omissions->str),
                    .requests = requests_of(spec, error),
                    .grace_seconds = count_at(spec, "terminationGracePeriodSeconds",
                                              DEFAULT_GRACE_SECONDS, error),
                    .role = role,
                    .has_volume = items_of(field_at(object, "spec.volumeClaimTemplates")) != NULL};
    FOR_EACH_ITEM (volume, field_at(spec, "volumes"))
        sort.has_volume |=
            has_field(volume, "persistentVolumeClaim") || has_field(volume, "ephemeral");
    PodSort *kept = g_hash_table_lookup(pantry->sorts, &sort);
    if (kept == NULL)
        g_hash_table_add(pantry->sorts, kept = g_memdup2(&sort, sizeof sort));
    return kept;
}

static PodState state_of(const Doc *pod) {
    if (is_later(pod))
        return POD_LATER;
    if (is_text_at(pod, "status.phase", "Succeeded") || is_text_at(pod, "status.phase", "Failed"))
        return POD_FINISHED;
    if (is_deleting(pod))
        return POD_TERMINATING;
    if (is_text_at(condition_of(pod, "Ready"), "status", "True"))
        return POD_SERVING;
    FOR_EACH_ITEM (container, field_at(pod, "status.containerStatuses"))
        if (g_str_has_suffix(text_at(container, "state.waiting.reason"), "BackOff") ||
            count_at(container, "restartCount", 0, NULL) > 1)
            return POD_CRASHING;
    return condition_of(pod, "Ready") != NULL && is_text_at(pod, "status.phase", "Running")
               ? POD_UNREADY
               : POD_SERVING;
}

DumpedPod pod_boil_down(PodPantry *pantry, const Doc *object, GError **error) {
    bool is_pod = is_text_at(object, "kind", "Pod");
    PodState state = state_of(object);
    WallTime since = state == POD_TERMINATING ? deleted_at(object)
                     : state == POD_UNREADY
                         ? time_at(condition_of(object, "Ready"), "lastTransitionTime")
                         : 0;
    return (DumpedPod){
        .sort = sort_of(pantry, object, is_pod ? object : field_at(object, "spec.template"), error),
        .node = g_string_chunk_insert_const(pantry->texts, text_at(object, "spec.nodeName")),
        .created = (uint32_t)(created_at(object) / SECOND),
        .since = (uint32_t)(since / SECOND),
        .replicas = count_at(object, "spec.replicas", 1, error),
        .state = state};
}

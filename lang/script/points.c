#include "lang/script/points.h"

static const char *const go_types[KIND_COUNT] = {[KIND_POOL] = "MachineDeployment",
                                                 [KIND_MACHINESET] = "MachineSet",
                                                 [KIND_MACHINECLASS] = "MachineClass",
                                                 [KIND_MACHINE] = "Machine",
                                                 [KIND_NODE] = "Node",
                                                 [KIND_TOKEN] = "Secret",
                                                 [KIND_WORKLOAD] = "PodDisruptionBudget",
                                                 [KIND_POD] = "Pod",
                                                 [KIND_VOLUME] = "VolumeAttachment"};

static const char *const go_methods[VERB_COUNT] = {[VERB_GET] = "Get",
                                                   [VERB_LIST] = "List",
                                                   [VERB_CREATE] = "Create",
                                                   [VERB_UPDATE] = "Update",
                                                   [VERB_UPDATE_STATUS] = "UpdateStatus",
                                                   [VERB_PATCH] = "Patch",
                                                   [VERB_DELETE] = "Delete",
                                                   [VERB_EVICT] = "Evict",
                                                   [VERB_CACHE_GET] = "Get"};

static Verb verb_at(HookPoint point) {
    return (Verb)((point - HOOK_COUNT) / KIND_COUNT);
}

static Kind kind_at(HookPoint point) {
    return (Kind)((point - HOOK_COUNT) % KIND_COUNT);
}

HookInfo point_info(HookPoint point) {
    if (point < HOOK_COUNT)
        return hook_info[point];
    bool has_subject = point < PERIODIC_POINT && verb_at(point) != VERB_LIST;
    return (HookInfo){.processes = UINT32_MAX,
                      .subject = has_subject ? kind_at(point) : KIND_COUNT,
                      .answer = ANSWER_ERROR,
                      .edits = has_subject};
}

PointName point_name(HookPoint point) {
    PointName name = {""};
    Kind kind = kind_at(point);
    if (point < HOOK_COUNT)
        g_strlcpy(name.text, hook_info[point].name, sizeof name.text);
    else if (go_types[kind] != NULL && go_methods[verb_at(point)] != NULL &&
             (verb_at(point) != VERB_EVICT || kind == KIND_POD))
        g_snprintf(name.text, sizeof name.text, "%s%s.%s", go_types[kind],
                   verb_at(point) == VERB_CACHE_GET ? "Lister"
                   : kind == KIND_MACHINECLASS      ? "es"
                                                    : "s",
                   go_methods[verb_at(point)]);
    return name;
}

static gpointer list_points(gpointer unused) {
    GString *words = g_string_new("");
    for (HookPoint point = 0; point < PERIODIC_POINT; point++)
        g_string_append_printf(words, "%s%s", point > 0 ? "|" : "", point_name(point).text);
    return g_string_free(words, FALSE);
}

const char *point_words(void) {
    static GOnce words = G_ONCE_INIT;
    return g_once(&words, list_points, NULL);
}

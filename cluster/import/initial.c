// Writes `initial`: whatever keeps the cluster from being healthy and settled.
#include <string.h>

#include "cluster/import/draft.h"
#include "lang/conditions.h"
#include "lang/yaml/reader.h"
#include "model/objects/field.h"

#define SCALE_DOWN_DISABLED_KEY "cluster-autoscaler.kubernetes.io/scale-down-disabled"

typedef struct {
    Draft *draft;
    Doc *list;
    GTree *open_steps; // a Recipients for each step that can take more, by all but its targets
    GPtrArray *recipients;
    GTree *effects; // of each taint key so far; the language allows only one
} Writer;

// The members that one step acts on, in their order.
typedef struct {
    Doc *holder; // gets them under `key`
    const char *key;
    GPtrArray *members;
} Recipients;

static void recipients_free(void *recipients) {
    g_ptr_array_unref(((Recipients *)recipients)->members);
    g_free(recipients);
}

// Adds a step, and returns the map that holds its target. Takes the arguments, which may be NULL.
static Doc *act(Writer *writer, const char *action, const char *target_key, const char *target,
                Doc *arguments, const char *actor) {
    Doc *step = doc_append(writer->list, doc_new(DOC_MAP));
    Doc *holder = arguments != NULL ? doc_set(step, action, doc_new(DOC_MAP)) : step;
    doc_set(holder, arguments != NULL ? target_key : action, doc_new_text(target));
    if (arguments != NULL)
        doc_merge(holder, arguments);
    doc_free(arguments);
    if (actor != NULL)
        doc_set(step, "as", doc_new_text(actor));
    return holder;
}

// The same, but a step that does this to others takes one more.
static void act_on(Writer *writer, const char *action, const char *target_key, Member *member,
                   Doc *arguments, const char *actor) {
    g_autofree char *line = arguments != NULL ? doc_to_line(arguments) : g_strdup("");
    g_autofree char *key = g_strjoin(" ", action, target_key, line, actor, NULL);
    Recipients *recipients = g_tree_lookup(writer->open_steps, key);
    if (recipients == NULL || recipients->members->len == MAX_NAMES) {
        recipients = g_new(Recipients, 1);
        *recipients = (Recipients){.key = arguments != NULL ? target_key : action,
                                   .members = g_ptr_array_new()};
        recipients->holder =
            act(writer, action, target_key, "", g_steal_pointer(&arguments), actor);
        g_ptr_array_add(writer->recipients, recipients);
        g_tree_insert(writer->open_steps, g_steal_pointer(&key), recipients);
    }
    doc_free(arguments);
    GPtrArray *members = recipients->members;
    if (members->len == 0 || members->pdata[members->len - 1] != member)
        g_ptr_array_add(members, member);
}

// Whether the members from `first` on are a whole pool, which POOL-* would name and no other.
static bool starts_whole_pool(const Draft *draft, const GPtrArray *members, guint first) {
    const DraftPool *pool = ((Member *)members->pdata[first])->pool;
    guint end = first + pool->members->len;
    g_autofree char *prefix = g_strconcat(pool->name, "-", NULL);
    GTreeNode *next = g_tree_lower_bound(draft->pool_by_name, prefix);
    return pool->members->len > 2 && end <= members->len &&
           ((Member *)members->pdata[end - 1])->pool == pool &&
           (next == NULL || !g_str_has_prefix(g_tree_node_key(next), prefix));
}

static void name_recipients(const Draft *draft, const Recipients *recipients) {
    g_autoptr(Doc) names = doc_new(DOC_LIST);
    for (guint i = 0; i < recipients->members->len;) {
        Member *member = recipients->members->pdata[i];
        bool whole = starts_whole_pool(draft, recipients->members, i);
        doc_append(names,
                   whole ? doc_new_printf("%s-*", member->pool->name) : doc_new_text(member->name));
        member->is_named |= !whole;
        i += whole ? member->pool->members->len : 1;
    }
    doc_set(recipients->holder, recipients->key,
            doc_copy(names->count == 1 ? names->items[0] : names));
}

static Doc *with(Doc *map, const char *key, const char *text) {
    map = map != NULL ? map : doc_new(DOC_MAP);
    doc_set(map, key, doc_new_text(text));
    return map;
}

static Duration time_since(const Writer *writer, const char *time) {
    return CLAMP(writer->draft->inventory->latest - seconds_of(time), -MAX_DURATION / SECOND,
                 MAX_DURATION / SECOND) *
           SECOND;
}

// A time as a step gives it. One that cannot be read stays so, but its text is not copied.
static void append_moment(const Writer *writer, GString *out, const char *time) {
    Duration ago = time_since(writer, time);
    if (seconds_of(time) == 0)
        g_string_append(out, "unreadable");
    else if (ago <= 0)
        g_string_append(out, "{now}");
    else
        g_string_append_printf(out, "{now-%s}", duration_text(ago).text);
}

static Doc *with_moment(const Writer *writer, Doc *map, const char *key, const Doc *time) {
    if (time == NULL)
        return map;
    g_autoptr(GString) text = g_string_new("");
    append_moment(writer, text, time->text);
    return with(map, key, text->str);
}

static Doc *with_preserve(Doc *map, const char *key, const Doc *value) {
    static const char *const known[] = {"", "now", "when-failed", "auto-preserved", "false", NULL};
    return value == NULL
               ? map
               : with(map, key, g_strv_contains(known, value->text) ? value->text : "invalid");
}

static bool is_failing(const Member *member) {
    return strcmp(phase_of(member->machine), "Unknown") == 0 ||
           strcmp(phase_of(member->machine), "Failed") == 0;
}

static void write_conditions(Writer *writer, Member *member) {
    const Doc *reporter = member->node != NULL ? member->node : member->machine;
    const char *ready = condition_of(reporter, "Ready");
    ClusterSpec defaults = cluster_spec_default();
    bool has_problem = false;
    for (ConditionType type = CONDITION_KERNEL_DEADLOCK; type <= CONDITION_NETWORK_UNAVAILABLE;
         type++) {
        if (strcmp(condition_of(reporter, defaults.condition_types[type]), "True") != 0)
            continue;
        has_problem = true;
        act_on(writer, "set-condition", "node", member,
               with(with(NULL, "type", defaults.condition_types[type]), "status", "True"), NULL);
    }
    // A failing machine with no other cause has lost its node, and a silent one is nearest to that.
    bool not_ready = strcmp(ready, "False") == 0,
         silent = strcmp(ready, "Unknown") == 0 ||
                  (member->node == NULL && is_failing(member) && !has_problem && !not_ready);
    if (silent)
        act_on(writer, "fail-node", "node", member, NULL, NULL);
    if (silent || not_ready)
        act_on(writer, "set-condition", "node", member,
               with(with(NULL, "type", "Ready"), "status", silent ? "Unknown" : "False"), NULL);
}

static void write_phase(Writer *writer, Member *member) {
    const Doc *status = field_at(member->machine, "status.currentStatus");
    const char *expiry = text_at(status, "preserveExpiryTime"),
               *since = text_at(status, "lastUpdateTime");
    draft_omit(writer->draft, g_str_has_prefix(phase_of(member->machine), "InPlace"),
               "How far a machine's in-place update has come");
    if (is_deleting(member->machine) || (!is_failing(member) && *expiry == '\0'))
        return;
    Doc *arguments =
        with(NULL, "phase", is_failing(member) ? phase_of(member->machine) : "Running");
    if (is_failing(member) && seconds_of(since) > 0)
        with(arguments, "since", duration_text(time_since(writer, since)).text);
    if (*expiry != '\0')
        with(arguments, "preserved-for",
             duration_text(GREATER(SECOND, -time_since(writer, expiry))).text);
    act_on(writer, "set-phase", "machine", member, arguments, "machine");
}

static void write_annotations(Writer *writer, Member *member) {
    const Doc *machine = member->machine, *node = member->node,
              *priority = annotation_of(machine, "machinepriority.machine.sapcloud.io");
    Doc *annotations = with_preserve(NULL, "preserve", annotation_of(machine, PRESERVE_KEY));
    annotations = with_preserve(
        annotations, "last-applied-preserve",
        annotation_of(machine, "node.machine.sapcloud.io/last-applied-node-preserve-value"));
    if (priority != NULL && strcmp(priority->text, "3") != 0 &&
        g_ascii_string_to_signed(priority->text, 10, INT32_MIN, INT32_MAX, NULL, NULL))
        annotations = with(annotations, "priority", priority->text);
    annotations =
        with_moment(writer, annotations, "marked-at",
                    annotation_of(machine, "machine.sapcloud.io/marked-for-deletion-time"));
    if (annotations != NULL)
        act_on(writer, "annotate", "machine", member, annotations, NULL);
    if (g_ascii_strcasecmp(label_of(machine, "force-deletion"), "true") == 0)
        act_on(writer, "label", "machine", member, with(NULL, "force-deletion", "True"), NULL);

    annotations = with_preserve(NULL, "preserve", annotation_of(node, PRESERVE_KEY));
    // A rollout sets its own anew.
    if (is_true_at(annotation_of(node, SCALE_DOWN_DISABLED_KEY), "") &&
        annotation_of(node, SCALE_DOWN_DISABLED_KEY "-by-mcm") == NULL)
        annotations = with(annotations, "scale-down-disabled", "true");
    if (annotations != NULL)
        act_on(writer, "annotate", "node", member, annotations, NULL);
    if (member->pool->is_rolling && doc_get(field_at(node, "metadata.labels"),
                                            "node.machine.sapcloud.io/selected-for-update") != NULL)
        act_on(writer, "label", "node", member, with(NULL, "selected-for-update", "true"), NULL);
}

static void write_taint(Writer *writer, Member *member, const Doc *taint) {
    static const char *const givers[TAINT_FIRST_CUSTOM + 1] = {
        [TAINT_TO_BE_DELETED] = "autoscaler",
        [TAINT_DELETION_CANDIDATE] = "autoscaler",
        [TAINT_PREFER_NO_SCHEDULE] = "machinedeployment",
        [TAINT_PRESERVED] = "machine"};
    const char *key = text_at(taint, "key"), *effect = text_at(taint, "effect");
    Taint known = model_taint(key);
    if (*key == '\0' || g_str_has_prefix(key, "node.kubernetes.io/") ||
        is_pool_taint(member->pool, key) || known == TAINT_CRITICAL_COMPONENTS ||
        known == TAINT_DRAINED ||
        (member->pool->is_rolling &&
         (known == TAINT_PREFER_NO_SCHEDULE || strcmp(key, "UpdateInProgress") == 0)))
        return; // the simulated controllers give these, or nothing there would take them away
    if (known == TAINT_FIRST_CUSTOM && g_tree_lookup(writer->effects, key) == NULL) {
        if (g_tree_nnodes(writer->effects) == TAINT_CAPACITY - TAINT_FIRST_CUSTOM) {
            draft_omit(writer->draft, 1, "Taints past the limit of keys");
            return;
        }
        g_tree_insert(writer->effects, g_strdup(key), g_strdup(effect));
    }
    Doc *arguments = with(NULL, "key", key);
    if (g_strcmp0(g_tree_lookup(writer->effects, key), "PreferNoSchedule") == 0)
        with(arguments, "effect", "PreferNoSchedule");
    draft_omit(writer->draft, strcmp(effect, "NoExecute") == 0,
               "That a taint evicts; here it is NoSchedule");
    draft_omit(writer->draft, known == TAINT_FIRST_CUSTOM,
               "Tolerations of a node's own taints; here those keep every new pod off");
    act_on(writer, "taint", "node", member, arguments, givers[known]);
}

// Kubernetes does not say who cordoned a node. It was a user, unless a controller has a reason.
static const char *cordoner_of(const Member *member) {
    FOR_EACH_ITEM (taint, field_at(member->node, "spec.taints"))
        if (model_taint(text_at(taint, "key")) == TAINT_TO_BE_DELETED)
            return "autoscaler";
    return is_deleting(member->machine) || strcmp(phase_of(member->machine), "Failed") == 0
               ? "machine"
               : NULL;
}

static void write_closure(Writer *writer, Member *member) {
    bool is_updating =
        is_being_configured(member->node) || *condition_of(member->node, "InPlaceUpdate") != '\0';
    if (is_true_at(member->node, "spec.unschedulable") &&
        !(is_updating && member->pool->is_rolling))
        act_on(writer, "cordon", "node", member, NULL, cordoner_of(member));
    FOR_EACH_ITEM (taint, field_at(member->node, "spec.taints"))
        write_taint(writer, member, taint);
    member->is_named |= is_being_configured(member->node);
}

static void write_deletion(Writer *writer, Member *member) {
    Duration since = time_since(writer, text_at(member->machine, "metadata.deletionTimestamp"));
    if (is_deleting(member->machine))
        act_on(writer, "delete-machine", "machine", member,
               with(NULL, "since", duration_text(GREATER(SECOND, since)).text), NULL);
    else if (is_deleting(member->node))
        act_on(writer, "delete-node", "node", member, NULL, NULL);
}

static Doc *deletion_list(Writer *writer, const DraftPool *pool) {
    const Doc *list =
        annotation_of(pool->source, "node.machine.sapcloud.io/trigger-deletion-by-mcm");
    g_auto(GStrv) entries = g_strsplit(text_at(list, ""), ",", MAX_NAMES);
    g_autoptr(GString) text = g_string_new("");
    for (char **entry = entries; *entry != NULL; entry++) {
        g_auto(GStrv) parts = g_strsplit(*entry, "~", 2);
        Member *member =
            parts[0] != NULL ? g_tree_lookup(writer->draft->member_by_machine, parts[0]) : NULL;
        draft_omit(writer->draft, member == NULL,
                   "Entries of a deletion list for machines that are not here");
        if (member == NULL)
            continue;
        member->is_named = true;
        g_string_append_printf(text, "%s%s", text->len > 0 ? "," : "", member->name);
        if (parts[1] != NULL)
            append_moment(writer, g_string_append_c(text, '~'), parts[1]);
        else
            draft_omit(writer->draft, 1,
                       "The version of MCM: a deletion entry without a time suggests "
                       "'policy: {mcm: v0.61.2}'");
    }
    return text->len == 0
               ? NULL
               : with_moment(
                     writer, with(NULL, "trigger-deletion", text->str), "scaler-time",
                     annotation_of(
                         pool->source,
                         "machine.sapcloud.io/last-deployment-replica-change-by-scaler-time"));
}

static Doc *with_replicas(int32_t replicas) {
    Doc *map = doc_new(DOC_MAP);
    doc_set(map, "replicas", doc_new_printf("%d", replicas));
    return map;
}

static void write_pool_state(Writer *writer, const DraftPool *pool) {
    g_autofree char *set = g_strconcat(pool->name, "-r1", NULL);
    Doc *deletions = pool->manager == MANAGER_MCM ? deletion_list(writer, pool) : NULL;
    int32_t leaving = 0;
    for (guint i = 0; i < pool->members->len; i++)
        leaving += is_deleting(((Member *)pool->members->pdata[i])->machine);
    // Or the set would replace what the deployment has already given up.
    if (leaving > 0 && pool->wanted < pool->replicas)
        act(writer, "scale-set", "machineset", set,
            with_replicas(GREATER(pool->wanted, pool->replicas - leaving)), "machinedeployment");
    if (pool->wanted != pool->replicas)
        act(writer, "scale", "pool", pool->name, with_replicas(pool->wanted), NULL);
    if (deletions != NULL)
        act(writer, "annotate", "pool", pool->name, deletions, "autoscaler");
    if (pool->is_rolling)
        act(writer, "rollout", "pool", pool->name, NULL, NULL);
    if (is_deleting(pool->source) &&
        strcmp(text_at(pool->source, "kind"), "MachineDeployment") == 0)
        act(writer, "delete-pool", "pool", pool->name, NULL, NULL);
    draft_omit(writer->draft, pool->is_rolling, "How far a rollout has come; here it starts over");
    draft_omit(writer->draft, pool->arriving,
               "Machines that have not joined yet; here they are created anew");
    draft_omit(writer->draft, *label_of(pool->source, "freeze") != '\0', "That a pool is frozen");
}

static void explain_name(Writer *writer, Member *member) {
    if (!member->is_named)
        return;
    GString *legend = g_string_append(writer->draft->legend, member->name);
    if (member->machine != NULL)
        g_string_append_printf(legend, " is machine %s%s", name_of(member->machine),
                               member->node != NULL ? "," : "");
    if (member->node != NULL)
        g_string_append_printf(legend, "%s node %s", member->machine != NULL ? "" : " is",
                               name_of(member->node));
    g_string_append(legend, ".\n");
}

static void for_each_member(Writer *writer, void (*write)(Writer *, Member *)) {
    for (guint i = 0; i < writer->draft->pools->len; i++) {
        const DraftPool *pool = writer->draft->pools->pdata[i];
        for (guint k = 0; k < pool->members->len; k++)
            write(writer, pool->members->pdata[k]);
    }
}

void write_initial(Draft *draft, Doc *scenario) {
    g_autoptr(GTree) open_steps = text_tree_new(NULL), effects = text_tree_new(g_free);
    g_autoptr(GPtrArray) recipients = g_ptr_array_new_with_free_func(recipients_free);
    Writer writer = {draft, doc_set(scenario, "initial", doc_new(DOC_LIST)), open_steps, recipients,
                     effects};
    for_each_member(&writer, write_conditions);
    for_each_member(&writer, write_annotations);
    for_each_member(&writer, write_phase);
    for_each_member(&writer, write_closure);
    for (guint i = 0; i < draft->pools->len; i++)
        write_pool_state(&writer, draft->pools->pdata[i]);
    for_each_member(&writer, write_deletion);
    for (guint i = 0; i < recipients->len; i++)
        name_recipients(draft, recipients->pdata[i]);
    for_each_member(&writer, explain_name);
    if (writer.list->count == 0)
        doc_remove(scenario, "initial");
}

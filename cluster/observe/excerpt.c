#include "cluster/observe/excerpt.h"

#include "cluster/manifests/authors.h"
#include "cluster/manifests/command_line.h"
#include "lang/yaml/reader.h"

static bool is_of_pool(const Resource *resource, const char *pool) {
    const char *name = resource->name;
    if (!g_str_has_prefix(name, pool) && g_str_has_prefix(name, resource->namespace))
        name += strlen(resource->namespace) + (*resource->namespace != '\0');
    g_autofree char *escaped = g_regex_escape_string(pool, -1);
    // A set's name has one more part, and a machine's two.
    g_autofree char *pattern = g_strdup_printf(
        "^%s(-z\\d+)?(-[^-]+){%d}$", escaped,
        resource->kind == API_MACHINE ? 2 : resource->kind != API_MACHINE_DEPLOYMENT);
    return g_str_has_prefix(name, pool) && g_regex_match_simple(pattern, name, 0, 0);
}

// A seed's audit log has the machines of many Shoots.
static bool choose_resources(Excerpt *excerpt, const char *pool, GError **error) {
    const GArray *resources = excerpt->capture->resources;
    const Resource *chosen = NULL;
    for (guint i = 0; i < resources->len; i++) {
        const Resource *resource = &g_array_index(resources, Resource, i);
        if (!api_kind_is_mcm(resource->kind) && (resource->kind != API_CONFIG_POOL || pool == NULL))
            continue;
        excerpt->courses[i].is_passed_over =
            pool != NULL && (resource->kind == API_CONFIG_POOL ? strcmp(resource->name, pool) != 0
                                                               : !is_of_pool(resource, pool));
        if (excerpt->courses[i].is_passed_over)
            continue;
        if (chosen != NULL && chosen->namespace != resource->namespace) {
            input_error(error, INPUT_ERROR_INVALID, (Place){0},
                        "a history is of one cluster, and there are machines in both '%s' and "
                        "'%s'; choose with --pool %s-POOL",
                        chosen->namespace, resource->namespace, chosen->namespace);
            return false;
        }
        chosen = resource;
    }
    if (pool != NULL && chosen == NULL)
        input_error(error, INPUT_ERROR_INVALID, (Place){0},
                    "--pool: the capture has no MachineDeployment or MachineConfigPool '%s'", pool);
    return pool == NULL || chosen != NULL;
}

static void follow(Excerpt *excerpt, guint index) {
    const Entry *entry = entry_at(excerpt->capture, index);
    Course *course = &excerpt->courses[entry->resource];
    if (index < excerpt->first) {
        if (entry->effect <= EFFECT_REMOVAL)
            course->at_start = entry->effect == EFFECT_VERSION ? index : NO_ENTRY;
        return;
    }
    if (course->deletion == NO_ENTRY && (entry->is_deleting || entry->effect == EFFECT_REMOVAL))
        course->deletion = index;
    if (entry->effect <= EFFECT_REMOVAL && entry->body != NO_TICKET) {
        course->first = MIN(course->first, index);
        course->last = index;
    }
}

bool excerpt_open(Excerpt *excerpt, const char *pool, GError **error) {
    const Capture *capture = excerpt->capture;
    guint resources = capture->resources->len, count = capture->entries->len;
    excerpt->courses = g_new(Course, resources);
    excerpt->next = g_new(guint, count);
    g_autofree guint *following = g_new(guint, resources);
    for (guint i = 0; i < resources; i++) {
        excerpt->courses[i] = (Course){NO_ENTRY, NO_ENTRY, NO_ENTRY, NO_ENTRY, false};
        following[i] = NO_ENTRY;
    }
    for (guint i = count; i-- > 0;) {
        const Entry *entry = entry_at(capture, i);
        excerpt->next[i] = following[entry->resource];
        following[entry->resource] =
            entry->effect <= EFFECT_REMOVAL ? i : following[entry->resource];
        excerpt->has_bodies |= entry->effect == EFFECT_VERSION;
        excerpt->first += entry->time <= excerpt->period.from;
        excerpt->end += entry->time <= excerpt->period.to;
    }
    for (guint i = 0; i < excerpt->end; i++)
        follow(excerpt, i);
    return choose_resources(excerpt, pool, error);
}

void excerpt_clear(Excerpt *excerpt) {
    g_clear_pointer(&excerpt->courses, g_free);
    g_clear_pointer(&excerpt->next, g_free);
}

static Doc *body_at(const Excerpt *excerpt, guint index) {
    return index != NO_ENTRY
               ? spool_get(excerpt->capture->spool, entry_at(excerpt->capture, index)->body)
               : NULL;
}

// An audit log first shows an object as a write has left it. This takes back what that evidently
// did.
static void take_back(Doc *object, const Entry *write, WallTime start) {
    Doc *spec = doc_get(object, "spec"), *taints = doc_get(spec, "taints");
    if (deleted_at(object) >= start)
        doc_remove(doc_get(object, "metadata"), "deletionTimestamp");
    if (write->author != ACTOR_NOBODY && write->author == author_of_cordon(object))
        doc_remove(spec, "unschedulable");
    for (guint i = items_of(taints) != NULL ? taints->count : 0; i-- > 0;)
        if (write->author == ACTOR_AUTOSCALER &&
            strstr(text_at(taints->items[i], "key"), "ClusterAutoscaler") != NULL)
            doc_remove_at(taints, i);
}

// An audit log at Metadata level has only names. Those are enough to hang its requests on.
static Doc *stand_in_for(const Resource *resource) {
    Doc *object = with_text(NULL, "kind", api_kinds[resource->kind].name),
        *metadata = with_text(with_text(ensure_map(object, "metadata"), "name", resource->name),
                              "namespace", resource->namespace);
    const char *dash = strrchr(resource->name, '-');
    if (dash != NULL && (resource->kind == API_MACHINE || resource->kind == API_MACHINE_SET))
        doc_set(
            doc_append(doc_set(metadata, "ownerReferences", doc_new(DOC_LIST)), doc_new(DOC_MAP)),
            "name", doc_new_span(resource->name, (size_t)(dash - resource->name)));
    if (resource->kind == API_MACHINE)
        with_text(ensure_map(metadata, "labels"), "node", resource->name);
    return object;
}

Doc *excerpt_start_of(const Excerpt *excerpt, guint resource) {
    const Course *course = &excerpt->courses[resource];
    if (course->is_passed_over)
        return NULL;
    const Resource *named = &g_array_index(excerpt->capture->resources, Resource, resource);
    if (!excerpt->has_bodies && named->kind <= API_NODE)
        return stand_in_for(named);
    if (course->at_start != NO_ENTRY)
        return body_at(excerpt, course->at_start);
    g_autoptr(Doc) first = body_at(excerpt, course->first);
    if (first == NULL || created_at(first) >= excerpt->period.from)
        return NULL;
    take_back(first, entry_at(excerpt->capture, course->first), excerpt->period.from);
    return g_steal_pointer(&first);
}

// A machine that has not joined learns its node's name only later.
static void note_future(const Excerpt *excerpt, const Course *course, Doc *object) {
    if (course->deletion != NO_ENTRY)
        with_count(object, GOES_KEY, entry_at(excerpt->capture, course->deletion)->time);
    if (api_kind_of(object) != API_MACHINE || *label_of(object, "node") != '\0')
        return;
    g_autoptr(Doc) last = body_at(excerpt, course->last);
    if (*label_of(last, "node") != '\0')
        with_text(ensure_map(ensure_map(object, "metadata"), "labels"), "node",
                  label_of(last, "node"));
}

// Of each process, those of its last start before the excerpt, or else of its first.
static Doc *logged_flags(const Excerpt *excerpt) {
    const GArray *starts = excerpt->capture->logs.starts;
    Doc *flags = NULL;
    for (ProcessId process = PROCESS_MCM; process <= PROCESS_PROVIDER; process++) {
        const ProcessStart *best = NULL;
        Duration least = FOREVER;
        for (guint i = 0; i < starts->len; i++) {
            const ProcessStart *start = &g_array_index(starts, ProcessStart, i);
            Duration after = coverage_log_time(excerpt->coverage, excerpt->capture, start->time) -
                             (excerpt->period.from + MINUTE);
            Duration distance = after <= 0 ? -after : MAX_DURATION + after;
            if (start->process == process && distance < least) {
                best = start;
                least = distance;
            }
        }
        if (best != NULL)
            command_line_merge(flags = flags != NULL ? flags : doc_new(DOC_MAP), best->flags,
                               process);
    }
    return flags;
}

Inventory *excerpt_inventory(const Excerpt *excerpt, GError **error) {
    g_autoptr(Inventory) inventory = inventory_new();
    for (guint i = 0; i < excerpt->capture->resources->len && *error == NULL; i++) {
        const Course *course = &excerpt->courses[i];
        Doc *object = excerpt_start_of(excerpt, i);
        if (object == NULL && !course->is_passed_over &&
            (object = body_at(excerpt, course->first)) != NULL)
            with_text(object, LATER_KEY, "");
        if (object == NULL)
            continue;
        note_future(excerpt, course, object);
        inventory_add(inventory, object, error);
    }
    inventory->latest = excerpt->period.from;
    inventory->is_of_history = true;
    inventory->flags = logged_flags(excerpt);
    inventory->lacks_machines = (excerpt->coverage->partial & EVIDENCE_MACHINES) != 0;
    return *error == NULL ? g_steal_pointer(&inventory) : NULL;
}

static int compare_restarts(gconstpointer left, gconstpointer right) {
    const Restart *a = left, *b = right;
    return (a->down.from > b->down.from) - (a->down.from < b->down.from);
}

// A log that has been quiet for long does not tell when its process died.
GArray *excerpt_restarts(const Excerpt *excerpt) {
    const Duration settling = 5 * SECOND, quiet = 2 * MINUTE;
    const GArray *starts = excerpt->capture->logs.starts;
    GArray *restarts = g_array_new(FALSE, FALSE, sizeof(Restart));
    for (guint i = 0; i < starts->len; i++) {
        const ProcessStart *start = &g_array_index(starts, ProcessStart, i);
        WallTime up = coverage_log_time(excerpt->coverage, excerpt->capture, start->time);
        Duration down = start->time - start->last_heard;
        Restart restart = {
            {MAX(up - (down > 0 && down < quiet ? down : SECOND), excerpt->period.from), up},
            start->process};
        if (start->process != PROCESS_NONE && up > excerpt->period.from + settling &&
            up <= excerpt->period.to)
            g_array_append_val(restarts, restart);
    }
    g_array_sort(restarts, compare_restarts);
    return restarts;
}

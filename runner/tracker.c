#include "runner/tracker.h"

// Brings one object up to date. Returns it if it moved.
static TrackedObject *assess(const Api *api, Tracker *tracker, Name name) {
    const Predicate *predicate = &tracker->condition->predicate;
    if (!names_cover(predicate->names, name))
        return NULL;
    const Object *object = store_find(&api->truth, predicate->kind, name);
    TrackedObject *tracked = table_find(&tracker->objects, name);
    bool named = object == NULL && names_include(predicate->names, name);
    if (tracked == NULL && object == NULL && !named)
        return NULL;
    if (tracked == NULL)
        tracked = table_ensure(&tracker->objects, &api->sim->arena, name);
    TrackedObject before = *tracked;
    tracked->existed |= object != NULL;
    tracked->counts = object != NULL || named || tracker->tests_existence;
    tracked->matches = object != NULL ? predicate_matches(predicate, &api->truth, object)
                                      : predicate_matches_absence(predicate, &api->truth, name);
    tracked->blame.object = (ObjectName){predicate->kind, name};
    tracker->population += tracked->counts - before.counts;
    tracker->matched += tracked->matches - before.matches;
    bool moved = tracked->matches != before.matches || tracked->counts != before.counts ||
                 tracked->existed != before.existed;
    return moved ? tracked : NULL;
}

static void reassess(const Api *api, Tracker *tracker, Name name, const Change *change) {
    TrackedObject *tracked = link_is_listed(&tracker->link) ? assess(api, tracker, name) : NULL;
    if (tracked == NULL)
        return;
    tracked->blame =
        (Blame){tracked->blame.object, change->actor,
                change->request != NULL ? change->request->function : NULL, api->sim->cause};
    tracker->latest = tracked->blame;
    tracker->moved(tracker, tracked);
    if (!tracked->counts && tracked->episode == NULL)
        table_remove(&tracker->objects, &api->sim->arena, name);
}

static void reassess_node_of(const Api *api, Tracker *tracker, const Object *pod,
                             const Change *change) {
    if (pod != NULL && pod_is_bound(as_pod(pod)))
        reassess(api, tracker, as_pod(pod)->spec.node, change);
}

static void follow(const Api *api, Tracker *tracker, const Change *change) {
    Kinds kind = KIND_BIT(change->kind);
    if ((tracker->by_name & kind) != 0)
        reassess(api, tracker, change->name, change);
    if ((tracker->by_pool & kind) != 0)
        reassess(api, tracker, name_of_owner(change->name), change);
    if ((tracker->by_node & kind) != 0) {
        reassess_node_of(api, tracker, change->before, change);
        reassess_node_of(api, tracker, change->after, change);
    }
    if ((tracker->by_any & kind) != 0)
        FOR_EACH_NAME (name, &tracker->objects)
            reassess(api, tracker, name, change);
}

// Sets `link`. A tracker may stop itself while it is told.
#define FOR_EACH_ACTIVE(trackers)                                                                  \
    for (Link *link = (trackers)->active.next, *following = link->next;                            \
         link != &(trackers)->active; link = following, following = link->next)

static void changed(Observer *observer, const Change *change) {
    Trackers *trackers = CONTAINER_OF(observer, Trackers, observer);
    if (change->after == NULL)
        table_mark(&trackers->gone[change->kind], &trackers->api->sim->arena, change->name, true);
    FOR_EACH_ACTIVE (trackers)
        follow(trackers->api, CONTAINER_OF(link, Tracker, link), change);
}

static void requested(Observer *observer, const Request *request) {
    Trackers *trackers = CONTAINER_OF(observer, Trackers, observer);
    FOR_EACH_ACTIVE (trackers) {
        Tracker *tracker = CONTAINER_OF(link, Tracker, link);
        if (tracker->condition->request == NULL ||
            !request_matches(tracker->condition->request, request))
            continue;
        tracker->matched++;
        tracker->latest = (Blame){{request->kind, request->name},
                                  request->actor,
                                  request->function,
                                  trackers->api->sim->cause};
        tracker->moved(tracker, NULL);
    }
}

static void depend_on(Tracker *tracker, const Term *term) {
    Kind subject = tracker->condition->predicate.kind;
    tracker->tests_existence |= term->field == fields_of(subject).items;
    if (subject == KIND_POOL) {
        tracker->by_pool |= term->field->counted;
    } else if (kinds_share_names(subject, term->kind)) {
        tracker->by_name |= KIND_BIT(term->kind);
        *(term->kind == KIND_NODE ? &tracker->by_node : &tracker->by_any) |= term->field->counted;
    } else {
        tracker->by_any |= KIND_BIT(term->kind) | term->field->counted;
        if (term->kind == KIND_MACHINESET) // which is reached through the machine
            tracker->by_name |= KIND_BIT(KIND_MACHINE);
    }
}

static void start_on_objects(const Api *api, Tracker *tracker) {
    const Predicate *predicate = &tracker->condition->predicate;
    tracker->objects = TABLE_OF(TrackedObject);
    tracker->by_name = KIND_BIT(predicate->kind);
    for (size_t i = 0; i < predicate->term_count; i++)
        depend_on(tracker, &predicate->terms[i]);
    for (size_t i = 0; i < predicate->names.count; i++)
        if (predicate->names.items[i].number != NAME_ANY)
            assess(api, tracker, predicate->names.items[i]);
    if (names_have_wildcard(predicate->names))
        FOR_EACH_NAME (name, &api->truth.objects[predicate->kind])
            assess(api, tracker, name);
}

void trackers_remember(Trackers *trackers, Mentions mentions) {
    if (trackers->observer.changed == NULL) {
        trackers->observer = (Observer){.changed = changed, .requested = requested};
        list_init(&trackers->active);
        api_observe(trackers->api, &trackers->observer);
    }
    for (size_t i = 0; i < mentions.count; i++)
        for (Kind kind = 0; kind < KIND_COUNT; kind++)
            if (mentions.items[i].names[kind].count > 0)
                trackers->observer.kinds |= KIND_BIT(kind);
}

bool table_has_any(const Table *table, Names names) {
    for (size_t i = 0; i < names.count; i++) {
        Name name = names.items[i], first = {0, 0};
        if (name.owner == NAME_ANY    ? table_seek(table, &first) != NULL
            : name.number == NAME_ANY ? table_series(table, name.owner)->count > 0
                                      : table_has(table, name))
            return true;
    }
    return false;
}

const Mention *trackers_first_unmet(const Trackers *trackers, Mentions mentions) {
    for (size_t i = 0; i < mentions.count; i++) {
        const Names *names = mentions.items[i].names;
        bool met = false;
        for (Kind kind = 0; kind < KIND_COUNT && !met; kind++)
            met = table_has_any(&trackers->api->truth.objects[kind], names[kind]) ||
                  table_has_any(&trackers->gone[kind], names[kind]);
        if (!met)
            return &mentions.items[i];
    }
    return NULL;
}

void tracker_start(Trackers *trackers, Tracker *tracker) {
    trackers_remember(trackers, tracker->condition->mentions);
    tracker->latest.object.kind = KIND_COUNT;
    if (tracker->condition->request == NULL)
        start_on_objects(trackers->api, tracker);
    trackers->observer.kinds |=
        tracker->by_name | tracker->by_node | tracker->by_pool | tracker->by_any;
    list_append(&trackers->active, &tracker->link);
}

void tracker_stop(Tracker *tracker) {
    if (link_is_listed(&tracker->link))
        link_remove(&tracker->link);
}

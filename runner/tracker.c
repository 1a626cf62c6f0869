#include "runner/tracker.h"

#include <stdlib.h>
#include <string.h>

struct Subscription {
    Subscription *next;
    View *view;
};

bool matches_include(const Matches *matches, const TrackedObject *tracked) {
    const Predicate *predicate = &matches->condition->predicate;
    if (!tracked->counts || !(tracked->exists || matches->view->tests_existence))
        return false;
    for (size_t i = 0; i < predicate->term_count; i++)
        if (!term_passes(&predicate->terms[i], tracked->values[i]))
            return false;
    return true;
}

// An absent machine may still have a node, and so on.
static Value read_term(const Store *truth, Kind kind, const Term *term, Name name,
                       const Object *object) {
    if (object == NULL && kinds_share_names(kind, term->kind))
        object = store_find(truth, term->kind, name);
    return term_value(term, truth, object);
}

// Brings one object up to date. Returns it if it has changed from the view's `before`.
static TrackedObject *assess(const Api *api, View *view, Name name) {
    const Predicate *predicate = &view->condition->predicate;
    TrackedObject *tracked = table_find(&view->objects, name);
    if (tracked == NULL && !names_cover(predicate->names, name))
        return NULL;
    const Object *object = store_find(&api->truth, predicate->kind, name);
    bool named = object == NULL && names_include(predicate->names, name);
    if (tracked == NULL && object == NULL && !named)
        return NULL;
    if (tracked == NULL)
        tracked = table_ensure(&view->objects, &api->sim->arena, name);
    TrackedObject *before = view->before;
    before->exists = tracked->exists;
    before->existed = tracked->existed;
    before->counts = tracked->counts;
    tracked->exists = object != NULL;
    tracked->existed |= tracked->exists;
    tracked->counts = tracked->exists || named || view->tests_existence;
    tracked->blame.object = (ObjectName){predicate->kind, name};
    view->population += tracked->counts - before->counts;
    bool changed = tracked->exists != before->exists || tracked->counts != before->counts;
    for (size_t i = 0; i < predicate->term_count; i++) {
        before->values[i] = tracked->values[i];
        tracked->values[i] =
            read_term(&api->truth, predicate->kind, &predicate->terms[i], name, object);
        changed |= tracked->values[i].number != before->values[i].number;
    }
    return changed ? tracked : NULL;
}

// How far the count is from any that the tracker's tests compare it with.
static int64_t slack_of(const Tracker *tracker) {
    Tests tests = tracker->condition->count;
    int64_t slack = tests.count > 0 ? INT64_MAX : 0;
    for (size_t i = 0; i < tests.count; i++)
        slack = LESSER(slack, ABS(tests.items[i].operand.number - tracker_count(tracker)) - 1);
    return slack;
}

// A tracker may stop itself while it is told.
static void move(Matches *matches, int gain, Blame blame, const TrackedObject *tracked) {
    matches->count += gain;
    matches->latest = blame;
    if (matches->slack-- > 0)
        return;
    matches->slack = INT64_MAX;
    for (Link *link = matches->trackers.next, *next = NULL; link != &matches->trackers;
         link = next) {
        Tracker *tracker = CONTAINER_OF(link, Tracker, link);
        next = link->next;
        matches->slack = LESSER(matches->slack, slack_of(tracker));
        tracker->moved(tracker, tracked);
    }
}

static void reassess(Trackers *trackers, View *view, Name name, const Change *change) {
    Sim *sim = trackers->api->sim;
    TrackedObject *tracked = assess(trackers->api, view, name);
    if (tracked == NULL)
        return;
    const TrackedObject *before = view->before;
    bool came_or_went = tracked->counts != before->counts || tracked->existed != before->existed;
    bool concerns_all = came_or_went || tracked->exists != before->exists;
    tracked->blame =
        (Blame){tracked->blame.object, change->actor,
                change->request != NULL ? change->request->function : NULL, sim->cause};
    for (size_t i = 0; !concerns_all && i < view->condition->predicate.term_count; i++)
        edges_between(&view->edges[i], before->values[i], tracked->values[i], &trackers->concerned,
                      &sim->arena);
    FOR_EACH_NUMBER (index, concerns_all ? &view->matches : &trackers->concerned) {
        Matches *matches = &trackers->matches[index];
        int gain = matches_include(matches, tracked) - matches_include(matches, before);
        if (gain != 0 || came_or_went)
            move(matches, gain, tracked->blame, tracked);
        if (!concerns_all)
            series_remove(&trackers->concerned, &sim->arena, index);
    }
    if (!tracked->counts)
        table_remove(&view->objects, &sim->arena, name);
}

static bool is_bound_pod(const Object *object) {
    return object != NULL && object->kind == KIND_POD && pod_is_bound(as_pod(object));
}

static int compare_names(const void *a, const void *b) {
    return name_before(*(const Name *)b, *(const Name *)a) -
           name_before(*(const Name *)a, *(const Name *)b);
}

static void reassess_pods_on(Trackers *trackers, View *view, Name node, const Change *change) {
    Arena *arena = &trackers->api->sim->arena;
    const NodeLoad *load = store_node_load(&trackers->api->truth, node);
    if (load->count == 0)
        return;
    size_t size = load->count * sizeof(Name);
    Name *pods = memcpy(arena_alloc_raw(arena, size), load->pods, size);
    qsort(pods, load->count, sizeof(Name), compare_names);
    for (uint32_t i = 0; i < load->count; i++)
        reassess(trackers, view, pods[i], change);
    arena_free(arena, pods, size);
}

// False if no term can read anything else now.
static bool moves_a_term(const Store *truth, const Predicate *predicate, const Change *change) {
    if (change->before == NULL || change->after == NULL)
        return true;
    for (const Term *term = predicate->terms; term < predicate->terms + predicate->term_count;
         term++)
        if ((term->field->counted & KIND_BIT(change->kind)) != 0 ||
            (term->kind == change->kind &&
             field_read(term->field, truth, change->before).number !=
                 field_read(term->field, truth, change->after).number))
            return true;
    return false;
}

static void follow(Trackers *trackers, View *view, const Change *change) {
    Kinds kind = KIND_BIT(change->kind);
    if ((view->by_name & kind) != 0)
        reassess(trackers, view, change->name, change);
    if ((view->by_pool & kind) != 0)
        reassess(trackers, view, name_of_owner(change->name), change);
    if ((view->by_node & kind) != 0 && is_bound_pod(change->before))
        reassess(trackers, view, as_pod(change->before)->spec.node, change);
    if ((view->by_node & kind) != 0 && is_bound_pod(change->after))
        reassess(trackers, view, as_pod(change->after)->spec.node, change);
    if (((view->by_host | view->by_any) & kind) == 0 ||
        !moves_a_term(&trackers->api->truth, &view->condition->predicate, change))
        return;
    if ((view->by_any & kind) != 0) {
        FOR_EACH_NAME (name, &view->objects)
            reassess(trackers, view, name, change);
        return;
    }
    if (change->kind != KIND_POD)
        reassess_pods_on(trackers, view, change->name, change);
    if (is_bound_pod(change->before))
        reassess_pods_on(trackers, view, as_pod(change->before)->spec.node, change);
    if (is_bound_pod(change->after))
        reassess_pods_on(trackers, view, as_pod(change->after)->spec.node, change);
}

static void count_request(Trackers *trackers, View *view, const Request *request) {
    if (view->condition->request == NULL || !request_matches(view->condition->request, request))
        return;
    Blame blame = {{request->kind, request->name},
                   request->actor,
                   request->function,
                   trackers->api->sim->cause};
    FOR_EACH_NUMBER (index, &view->matches)
        move(&trackers->matches[index], 1, blame, NULL);
}

// One of the two is NULL.
typedef struct {
    const Change *change;
    const Request *request;
} News;

static void tell(Trackers *trackers, const Subscription *subscription, News news) {
    for (; subscription != NULL; subscription = subscription->next) {
        View *view = subscription->view;
        if (view->heard == trackers->heard || view->active == 0)
            continue;
        view->heard = trackers->heard;
        if (news.change != NULL)
            follow(trackers, view, news.change);
        else
            count_request(trackers, view, news.request);
    }
}

static void tell_those_naming(Trackers *trackers, Name name, News news) {
    Subscription *const *own = table_find(&trackers->by_name, name);
    Subscription *const *owner = table_find(&trackers->by_name, name_of_owner(name));
    if (own != NULL)
        tell(trackers, *own, news);
    if (owner != NULL)
        tell(trackers, *owner, news);
}

static void tell_of_node(Trackers *trackers, Name node, News news) {
    tell_those_naming(trackers, node, news);
    if ((trackers->of_hosts & KIND_BIT(news.change->kind)) == 0)
        return;
    const NodeLoad *load = store_node_load(&trackers->api->truth, node);
    for (uint32_t i = 0; i < load->count; i++)
        tell_those_naming(trackers, load->pods[i], news);
}

static void finish_telling(Trackers *trackers) {
    void (*all_told)(Trackers *) = trackers->all_told;
    trackers->all_told = NULL;
    if (all_told != NULL)
        all_told(trackers);
}

static void changed(Observer *observer, const Change *change) {
    Trackers *trackers = CONTAINER_OF(observer, Trackers, observer);
    News news = {.change = change};
    if (change->after == NULL)
        table_mark(&trackers->gone[change->kind], &trackers->api->sim->arena, change->name, true);
    trackers->heard++;
    tell(trackers, trackers->by_kind[change->kind], news);
    if (kinds_share_names(change->kind, KIND_NODE))
        tell_of_node(trackers, change->name, news);
    else
        tell_those_naming(trackers, change->name, news);
    if (is_bound_pod(change->before))
        tell_of_node(trackers, as_pod(change->before)->spec.node, news);
    if (is_bound_pod(change->after))
        tell_of_node(trackers, as_pod(change->after)->spec.node, news);
    finish_telling(trackers);
}

static void requested(Observer *observer, const Request *request) {
    Trackers *trackers = CONTAINER_OF(observer, Trackers, of_requests);
    News news = {.request = request};
    trackers->heard++;
    tell(trackers, trackers->to_requests, news);
    tell_those_naming(trackers, request->name, news);
    finish_telling(trackers);
}

static void subscribe(Trackers *trackers, Subscription **list, View *view) {
    if (*list != NULL && (*list)->view == view)
        return;
    Subscription *subscription = ARENA_NEW(&trackers->api->sim->arena, Subscription);
    *subscription = (Subscription){*list, view};
    *list = subscription;
}

// False if one of the names is `*`, which narrows nothing down.
static bool subscribe_to_names(Trackers *trackers, View *view, Names names) {
    for (size_t i = 0; i < names.count; i++) {
        Name name = names.items[i];
        if (name.owner == NAME_ANY)
            return false;
        name = name.number == NAME_ANY ? name_of_owner(name) : name;
        subscribe(trackers, table_ensure(&trackers->by_name, &trackers->api->sim->arena, name),
                  view);
    }
    return true;
}

static void depend_on(View *view, const Term *term) {
    Kind subject = view->condition->predicate.kind;
    view->tests_existence |= term->field == fields_of(subject).items;
    if (subject == KIND_POOL) {
        view->by_pool |= term->field->counted;
    } else if (kinds_share_names(subject, term->kind)) {
        view->by_name |= KIND_BIT(term->kind);
        *(term->kind == KIND_NODE ? &view->by_node : &view->by_any) |= term->field->counted;
    } else if (subject == KIND_POD && kinds_share_names(term->kind, KIND_NODE)) {
        view->by_host |= KIND_BIT(term->kind) | term->field->counted;
    } else {
        view->by_any |= KIND_BIT(term->kind) | term->field->counted;
        if (term->kind == KIND_MACHINESET) // which is reached through the machine
            view->by_name |= KIND_BIT(KIND_MACHINE);
    }
}

static void view_objects(Trackers *trackers, View *view) {
    const Api *api = trackers->api;
    const Predicate *predicate = &view->condition->predicate;
    view->objects.item_size =
        (uint32_t)(sizeof(TrackedObject) + predicate->term_count * sizeof(Value));
    view->before = arena_alloc(&api->sim->arena, view->objects.item_size);
    view->edges = ARENA_ARRAY(&api->sim->arena, Edges, predicate->term_count);
    view->by_name = KIND_BIT(predicate->kind);
    for (size_t i = 0; i < predicate->term_count; i++)
        depend_on(view, &predicate->terms[i]);
    Kinds kinds = view->by_name | view->by_node | view->by_pool | view->by_host | view->by_any;
    trackers->observer.kinds |= kinds;
    trackers->of_hosts |= view->by_host;
    Kinds whole = subscribe_to_names(trackers, view, predicate->names) ? view->by_any : kinds;
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        if ((whole & KIND_BIT(kind)) != 0)
            subscribe(trackers, &trackers->by_kind[kind], view);

    const Table *existing = &api->truth.objects[predicate->kind];
    for (size_t i = 0; i < predicate->names.count; i++) {
        Name pattern = predicate->names.items[i];
        if (pattern.owner == NAME_ANY) {
            FOR_EACH_NAME (name, existing)
                assess(api, view, name);
        } else if (pattern.number == NAME_ANY) {
            FOR_EACH_NUMBER (number, table_series(existing, pattern.owner))
                assess(api, view, (Name){pattern.owner, number});
        } else {
            assess(api, view, pattern);
        }
    }
}

static void view_requests(Trackers *trackers, View *view) {
    if (trackers->of_requests.requested == NULL) {
        trackers->of_requests.requested = requested;
        api_observe(trackers->api, &trackers->of_requests);
    }
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        if (!subscribe_to_names(trackers, view, view->condition->request->names[kind]))
            subscribe(trackers, &trackers->to_requests, view);
}

static Matches *start_matches(Trackers *trackers, const Condition *condition) {
    Arena *arena = &trackers->api->sim->arena;
    View *view = &trackers->views[condition->view.number];
    if (view->condition == NULL) {
        view->condition = condition;
        (condition->request != NULL ? view_requests : view_objects)(trackers, view);
    }
    uint32_t index = (uint32_t)(trackers->c->match_count - ++trackers->started);
    Matches *matches = &trackers->matches[index];
    *matches = (Matches){condition, view, .latest.object.kind = KIND_COUNT};
    series_mark(&view->matches, arena, index, true);
    for (size_t i = 0; i < condition->predicate.term_count; i++)
        edges_add(&view->edges[i], arena, &condition->predicate.terms[i], index);
    list_init(&matches->trackers);
    const TrackedObject *tracked = NULL;
    FOR_EACH_ENTRY (name, tracked, &view->objects)
        matches->count += matches_include(matches, tracked);
    return matches;
}

void tracker_start(Trackers *trackers, Tracker *tracker) {
    Arena *arena = &trackers->api->sim->arena;
    trackers_remember(trackers, tracker->condition->mentions);
    if (trackers->views == NULL) {
        trackers->views = ARENA_ARRAY(arena, View, trackers->c->view_count);
        trackers->matches = ARENA_ARRAY(arena, Matches, trackers->c->match_count);
        trackers->by_number = ARENA_ARRAY(arena, Matches *, trackers->c->match_count);
    }
    Matches **matches = &trackers->by_number[tracker->condition->match.number];
    if (*matches == NULL)
        *matches = start_matches(trackers, tracker->condition);
    tracker->matches = *matches;
    tracker->matches->view->active++;
    list_append(&tracker->matches->trackers, &tracker->link);
}

void tracker_stop(Tracker *tracker) {
    if (!link_is_listed(&tracker->link))
        return;
    link_remove(&tracker->link);
    tracker->matches->view->active--;
}

void tracker_restart(Tracker *tracker) {
    if (tracker->condition->request != NULL)
        tracker->uncounted = tracker->matches->count;
    tracker->matches->slack = 0;
}

void trackers_remember(Trackers *trackers, Mentions mentions) {
    if (trackers->observer.changed == NULL) {
        trackers->observer = (Observer){.changed = changed};
        trackers->by_name = TABLE_OF(Subscription *);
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

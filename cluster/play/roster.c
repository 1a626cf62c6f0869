#include "cluster/play/roster.h"

const ApiKind watched_kinds[WATCHED_KIND_COUNT] = {
    API_MACHINE_DEPLOYMENT, API_MACHINE_SET, API_MACHINE, API_NODE, API_BUDGET, API_POD};

// A watch does not say where its first burst ends. A list that is made after it began does.
typedef struct {
    Roster *roster;
    ApiKind kind;
    Relay events, list;
    Doc *awaited; // the list's objects; NULL until it has come
    GHashTable *objects;
} KindWatch;

struct Roster {
    Loop *loop;
    char *const *sockets, *const *pools;
    const char *namespace;
    KindWatch watches[API_KIND_COUNT];
    GHashTable *machine_by_node;
    RosterListener *listener;
};

static char *key_of(ApiKind kind, const char *namespace, const char *name) {
    return g_strconcat(api_kinds[kind].any_namespace ? namespace : "", "/", name, NULL);
}

Listed *roster_find(const Roster *roster, ApiKind kind, const char *namespace, const char *name) {
    if (kind == API_KIND_COUNT || roster->watches[kind].objects == NULL ||
        (api_kind_is_mcm(kind) && *namespace != '\0' && !g_str_equal(namespace, roster->namespace)))
        return NULL;
    g_autofree char *key = key_of(kind, namespace, name);
    return g_hash_table_lookup(roster->watches[kind].objects, key);
}

Listed *roster_node_of(const Roster *roster, const Listed *machine) {
    Listed *node = roster_find(roster, API_NODE, "", label_of(machine->manifest, "node"));
    return is_present(node) ? node : NULL;
}

static const Listed *member_owning(const Roster *roster, ApiKind kind, const Doc *manifest) {
    if (kind == API_NODE)
        return g_hash_table_lookup(roster->machine_by_node, name_of(manifest));
    if ((kind != API_MACHINE && kind != API_MACHINE_SET) ||
        !is_text_at(owner_of(manifest), "kind", api_kinds[kind - 1].name))
        return NULL;
    const Listed *owner =
        roster_find(roster, kind - 1, namespace_of(manifest), text_at(owner_of(manifest), "name"));
    return owner != NULL && owner->is_member ? owner : NULL;
}

bool roster_covers(const Roster *roster, ApiKind kind, const Doc *manifest) {
    return member_owning(roster, kind, manifest) != NULL;
}

static void find_place(const Roster *roster, Listed *listed) {
    const Listed *owner = member_owning(roster, listed->kind, listed->manifest);
    if (owner != NULL) {
        listed->owner = owner;
        listed->pool = owner->pool;
    }
    listed->is_member |= owner != NULL || api_kinds[listed->kind].any_namespace;
    for (uint32_t i = 0; listed->kind == API_MACHINE_DEPLOYMENT && roster->pools[i] != NULL; i++) {
        if (!g_str_equal(roster->pools[i], name_of(listed->manifest)))
            continue;
        listed->is_member = true;
        listed->pool = i;
        if (listed->is_gone || !is_playground(listed->manifest))
            loop_fail(roster->loop, "%s is gone, or no longer labelled " PLAYGROUND_LABEL "=true",
                      roster->pools[i]);
    }
}

// Kinds are watched apart, so an object may come before its owner.
static void announce(Roster *roster, Listed *listed) {
    bool was_member = listed->is_member;
    find_place(roster, listed);
    if (!listed->is_member)
        return;
    if (roster->listener != NULL)
        roster->listener->changed(roster->listener, listed,
                                  listed->is_gone ? "DELETED"
                                  : was_member    ? "MODIFIED"
                                                  : "ADDED");
    if (listed->kind == API_MACHINE) {
        const char *name = label_of(listed->manifest, "node");
        Listed *node = roster_find(roster, API_NODE, "", name);
        g_hash_table_insert(roster->machine_by_node, g_strdup(name), listed);
        if (node != NULL && !node->is_member && !node->is_gone)
            announce(roster, node);
    } else if (api_kind_is_mcm(listed->kind) && !was_member) {
        g_autoptr(GList) all = g_hash_table_get_values(roster->watches[listed->kind + 1].objects);
        for (GList *link = all; link != NULL; link = link->next)
            if (!((Listed *)link->data)->is_member && !((Listed *)link->data)->is_gone)
                announce(roster, link->data);
    }
}

static void take_event(KindWatch *watch, Bytes frame) {
    g_autoptr(Doc) events = records_parse(frame);
    const Doc *event = events->count > 0 ? events->items[0] : NULL,
              *object = field_at(event, "object");
    if (api_kind_of(object) != watch->kind) {
        loop_fail(watch->roster->loop, "the watch of %s broke", api_kinds[watch->kind].resource);
        return;
    }
    Listed *listed = roster_find(watch->roster, watch->kind, namespace_of(object), name_of(object));
    if (listed == NULL)
        g_hash_table_insert(watch->objects,
                            key_of(watch->kind, namespace_of(object), name_of(object)),
                            listed = g_new0(Listed, 1));
    doc_free(listed->manifest);
    if (listed->is_gone) // another object has taken the name
        *listed = (Listed){0};
    listed->kind = watch->kind;
    listed->manifest = doc_copy(object);
    listed->is_gone = is_text_at(event, "type", "DELETED");
    announce(watch->roster, listed);
}

static void ask(KindWatch *watch, Relay *relay, const char *query) {
    const Roster *roster = watch->roster;
    g_autofree char *path = api_path(watch->kind,
                                     api_kind_is_mcm(watch->kind) ? roster->namespace : NULL),
                    *uri = g_strconcat(path, query, NULL);
    relay_open(relay, roster->loop, roster->sockets[api_kind_cluster(watch->kind)], "GET", uri,
               NULL, NULL);
}

// A server that is still filling its cache answers 429, and is asked again.
static bool is_refused(const KindWatch *watch, Relay *relay) {
    if (relay->status == api_error_statuses[API_TOO_MANY_REQUESTS])
        relay_close(relay);
    else if (relay->status != HTTP_OK)
        loop_fail(watch->roster->loop, "cannot watch %s: the answer was %d",
                  api_kinds[watch->kind].resource, relay->status);
    return relay->status != HTTP_OK;
}

// A watch that has ended cannot go on without a doubt about what it missed.
static void hear_events(Relay *relay) {
    KindWatch *watch = CONTAINER_OF(relay, KindWatch, events);
    if (is_refused(watch, relay))
        return;

    struct evbuffer *body = relay_body(relay);
    for (size_t length; (length = frame_length(ENCODING_JSON, bytes_in(body))) > 0;
         evbuffer_drain(body, length))
        take_event(watch, (Bytes){bytes_in(body).data, length});
    if (relay->is_over)
        loop_fail(watch->roster->loop, "the watch of %s ended", api_kinds[watch->kind].resource);
}

static void hear_list(Relay *relay) {
    KindWatch *watch = CONTAINER_OF(relay, KindWatch, list);
    if (is_refused(watch, relay) || !relay->is_over)
        return;
    watch->awaited = records_parse(bytes_in(relay_body(relay)));
    relay_close(relay);
}

static void listed_free(void *data) {
    Listed *listed = data;
    doc_free(listed->manifest);
    g_free(listed);
}

Roster *roster_new(Loop *loop, char *const *sockets, const char *namespace, char *const *pools) {
    Roster *roster = g_new(Roster, 1);
    *roster =
        (Roster){loop, sockets, pools, namespace,
                 .machine_by_node = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (size_t i = 0; i < WATCHED_KIND_COUNT; i++) {
        KindWatch *watch = &roster->watches[watched_kinds[i]];
        *watch = (KindWatch){
            roster, watched_kinds[i], .events.heard = hear_events, .list.heard = hear_list,
            .objects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, listed_free)};
    }
    return roster;
}

void roster_free(Roster *roster) {
    for (size_t i = 0; i < WATCHED_KIND_COUNT; i++) {
        KindWatch *watch = &roster->watches[watched_kinds[i]];
        relay_close(&watch->events);
        relay_close(&watch->list);
        doc_free(watch->awaited);
        g_hash_table_unref(watch->objects);
    }
    g_hash_table_unref(roster->machine_by_node);
    g_free(roster);
}

static bool catch_up(KindWatch *watch) {
    if (watch->events.connection == NULL)
        ask(watch, &watch->events, "?watch=true&resourceVersion=0&timeoutSeconds=604800");
    if (watch->events.status == HTTP_OK && watch->awaited == NULL && watch->list.connection == NULL)
        ask(watch, &watch->list, "");
    FOR_EACH_ITEM (object, watch->awaited) {
        const Listed *listed =
            roster_find(watch->roster, watch->kind, namespace_of(object), name_of(object));
        if (listed == NULL || version_of(listed->manifest) < version_of(object))
            return false;
    }
    return watch->awaited != NULL;
}

bool roster_catch_up(Roster *roster) {
    bool is_complete = true;
    for (size_t i = 0; i < WATCHED_KIND_COUNT; i++)
        is_complete &= catch_up(&roster->watches[watched_kinds[i]]);
    return is_complete;
}

void roster_listen(Roster *roster, RosterListener *listener) {
    roster->listener = listener;
}

static gint compare_ages(gconstpointer left, gconstpointer right) {
    const Doc *a = (*(Listed *const *)left)->manifest, *b = (*(Listed *const *)right)->manifest;
    return created_at(a) != created_at(b) ? (created_at(a) > created_at(b) ? 1 : -1)
                                          : strcmp(name_of(a), name_of(b));
}

GPtrArray *roster_present(const Roster *roster, ApiKind kind) {
    GPtrArray *present = g_ptr_array_new();
    g_autoptr(GList) all = g_hash_table_get_values(roster->watches[kind].objects);
    for (GList *link = all; link != NULL; link = link->next)
        if (is_present(link->data))
            g_ptr_array_add(present, link->data);
    g_ptr_array_sort(present, compare_ages);
    return present;
}

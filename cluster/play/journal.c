#include "cluster/play/journal.h"

#include <errno.h>

static void append_line(GString *file, Doc *record) {
    g_autofree char *json = doc_to_json(record);
    g_string_append_c(g_string_append(file, json), '\n');
    doc_free(record);
}

static Doc *with_time(Doc *map, const char *key, WallTime time) {
    g_autofree char *text = wall_time_text(time, true);
    return with_string(map, key, text);
}

static Doc *audit_event(const char *verb, Period period) {
    Doc *event = with_string(with_string(NULL, "kind", "Event"), "apiVersion", "audit.k8s.io/v1");
    with_string(with_string(event, "auditID", ""), "stage", "ResponseComplete");
    with_time(with_string(event, "verb", verb), "requestReceivedTimestamp", period.from);
    return with_time(event, "stageTimestamp", period.to);
}

// `object` is NULL for a deletion.
static char *write_key(ApiKind kind, const char *name, const Doc *object) {
    return g_strjoin(" ", api_kinds[kind].name, name, text_at(object, "metadata.resourceVersion"),
                     NULL);
}

static void note_arrival(Journal *journal, char *key, WallTime now) {
    if (g_hash_table_contains(journal->arrivals, key))
        g_free(key);
    else
        g_hash_table_insert(journal->arrivals, key, g_memdup2(&now, sizeof now));
}

void journal_add_event(Journal *journal, const Listed *listed, const char *type, WallTime now) {
    const char *name = name_of(listed->manifest);
    if (listed->kind <= API_NODE) // steps write to no other
        note_arrival(journal, write_key(listed->kind, name, listed->manifest), now);
    if (listed->kind <= API_NODE && (listed->is_gone || is_deleting(listed->manifest)))
        note_arrival(journal, write_key(listed->kind, name, NULL), now);
    Doc *event = with_time(with_string(NULL, "type", type), "time", now);
    copy_field(event, "object", listed->manifest);
    append_line(journal->events, event);
}

Journal journal_new(const Roster *roster, WallTime now) {
    Journal journal = {g_string_new(""), g_string_new(""),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    append_line(journal.requests, audit_event("list", (Period){now, now}));
    for (size_t k = 0; k < WATCHED_KIND_COUNT; k++) {
        g_autoptr(GPtrArray) present = roster_present(roster, watched_kinds[k]);
        for (guint i = 0; i < present->len; i++)
            journal_add_event(&journal, present->pdata[i], "ADDED", now);
    }
    return journal;
}

void journal_clear(Journal *journal) {
    g_string_free(journal->events, TRUE);
    g_string_free(journal->requests, TRUE);
    g_hash_table_unref(journal->arrivals);
}

// As `observe` tells them apart.
static const char *agent_of(Actor actor) {
    return actor == ACTOR_MCM          ? "machine-controller-manager"
           : actor == ACTOR_PROVIDER   ? "machine-controller"
           : actor == ACTOR_AUTOSCALER ? "cluster-autoscaler"
                                       : "kubectl";
}

Doc *journal_add_request(Journal *journal, const Roster *roster, const ApiCall *call, Actor actor,
                         Period period, int status, Bytes answer) {
    if (!verb_is_write(call->verb) || call->kind >= API_LEASE || call->is_dry_run)
        return NULL;
    g_autoptr(Doc) records = records_parse(answer);
    const Doc *object = records->count == 1 ? records->items[0] : NULL;
    const Listed *listed = roster_find(roster, call->kind, call->namespace, call->name);
    if ((listed == NULL || !listed->is_member) && !roster_covers(roster, call->kind, object))
        return NULL;
    g_autofree char *key = write_key(call->kind, call->name, object);
    const WallTime *arrival = period.from == 0 ? g_hash_table_lookup(journal->arrivals, key) : NULL;
    if (period.from == 0)
        period.from = period.to =
            arrival != NULL && *arrival > period.to - MINUTE ? *arrival : period.to;
    Doc *event = audit_event(call->verb == VERB_EVICT           ? "create"
                             : call->verb == VERB_UPDATE_STATUS ? "update"
                                                                : verb_words[call->verb],
                             period),
        *target = ensure_map(event, "objectRef");
    with_string(with_string(target, "apiGroup", api_kinds[call->kind].group), "resource",
                api_kinds[call->kind].resource);
    with_string(with_string(target, "namespace", call->namespace), "name", call->name);
    with_string(target, "subresource", call->subresource);
    with_string(event, "userAgent", agent_of(actor));
    with_string(ensure_map(event, "user"), "username", "play");
    with_count(ensure_map(event, "responseStatus"), "code", status);
    copy_field(event, "responseObject", object);
    append_line(journal->requests, event);
    return object != NULL ? doc_copy(object) : NULL;
}

static bool hand_over(Capture *capture, const GString *text, const char *name, GError **error) {
    FILE *file = tmpfile();
    bool is_written = file != NULL && fwrite(text->str, 1, text->len, file) == text->len &&
                      fflush(file) == 0 && fseek(file, 0, SEEK_SET) == 0;
    if (!is_written)
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "cannot write a temporary file: %s",
                    g_strerror(errno));
    bool is_read = is_written && capture_read(capture, file, name, error);
    if (file != NULL)
        fclose(file);
    return is_read;
}

Capture *journal_finish(Journal *journal, WallTime now, GError **error) {
    append_line(journal->requests, audit_event("list", (Period){now, now}));
    g_autoptr(Capture) capture = capture_new();
    const GString *files[] = {journal->events, journal->requests};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (!hand_over(capture, files[i], i == 0 ? "the watches" : "the proxy's log", error))
            return NULL;
    }
    // Nothing is missing here, so a kind without events has no objects.
    for (size_t i = 0; i < WATCHED_KIND_COUNT; i++)
        capture->is_dumped[watched_kinds[i]] = capture->is_audited[watched_kinds[i]] = true;
    return g_steal_pointer(&capture);
}

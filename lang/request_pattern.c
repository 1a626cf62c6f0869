#include "lang/request_pattern.h"

#include <string.h>

#include "model/objects/upstream.h"
#include "model/objects/words.h"

#define EVERY UINT32_MAX

// The set of values that one word stands for.
typedef uint64_t (*ReadMembers)(Reader *reader, const Doc *doc);

// A value, `*`, or a list of values, each of which `!=` may exclude instead.
static uint64_t read_set(Reader *reader, const Doc *doc, ReadMembers read_members) {
    uint64_t included = 0, excluded = 0;
    if (doc_length(doc) == 0)
        read_is(reader, doc, DOC_TEXT);
    for (guint i = 0; i < doc_length(doc); i++) {
        const char *text = read_text(reader, doc_item(doc, i));
        bool excludes = g_str_has_prefix(text, "!=");
        Doc word = doc_excerpt(excludes ? text + 2 + strspn(text + 2, " ") : text,
                               doc_item(doc, i)->place);
        *(excludes ? &excluded : &included) |=
            strcmp(text, "*") == 0 ? UINT64_MAX : read_members(reader, &word);
    }
    return (included != 0 ? included : UINT64_MAX) & ~excluded;
}

static uint64_t verbs_of(Reader *reader, const Doc *doc) {
    return 1U << READ_ROW(reader, doc, "verb", verb_words, VERB_CACHE_GET + 1);
}

static uint64_t actors_of(Reader *reader, const Doc *doc) {
    Actor named = read_actor(reader, doc);
    uint64_t actors = 0;
    if (named == ACTOR_USER || named == ACTOR_WORLD)
        reader_fail(reader, doc->place,
                    "only controllers send requests; test what '%s' does by an object's fields",
                    doc->text);
    for (Actor actor = 0; actor < ACTOR_COUNT; actor++)
        actors |= (uint64_t)actor_covers(named, actor) << actor;
    return actors;
}

// The API's results in the lower half, and the cloud's in the upper.
static uint64_t results_of(Reader *reader, const Doc *doc) {
    size_t code = FIND_ROW(doc->text, cloud_code_words, CLOUD_CODE_COUNT);
    uint64_t results = code < CLOUD_CODE_COUNT ? (uint64_t)1 << (32 + code) : 0;
    if (results == 0 || FIND_ROW(doc->text, api_error_words, API_ERROR_COUNT) < API_ERROR_COUNT)
        results |= 1U << read_api_error(reader, doc);
    return results;
}

static uint64_t kinds_of(Reader *reader, const Doc *doc) {
    return KIND_BIT(read_kind(reader, doc));
}

static const char *read_function(Reader *reader, const Doc *doc) {
    const char *text = read_text(reader, doc);
    if (!names_script_line(text)) {
        g_autofree char *known = upstream_traced_words();
        read_choice(reader, doc, "upstream function", known);
    }
    return reader_keep(reader, text);
}

typedef struct {
    const Doc *verb, *actor, *kind, *object, *result, *function;
} Parts;

const Key request_keys[] = {
    {"request", NULL, .meaning = "A verb, or \"*\" for any request or cloud call."},
    KEY("verb", key_document, Parts, verb, "The verb, if `request` does not give it."),
    KEY("actor", key_document, Parts, actor, "Who sent it: an actor, a controller or a process."),
    KEY("kind", key_document, Parts, kind, "The kind of its object."),
    KEY("object", key_document, Parts, object, "The name of its object."),
    KEY("result", key_document, Parts, result, "OK, an error's name, or an HTTP status."),
    KEY("function", key_document, Parts, function, "The upstream function that sent it."),
    {"count", NULL, .meaning = "A test on the number of matches."},
    {0},
};

// An object may name its kind, as for kubectl: machine/worker-2.
static Doc take_kind(const Doc *object, Kinds *kinds) {
    size_t length = strcspn(object->text, "/");
    g_autofree char *word = g_strndup(object->text, length);
    size_t kind =
        strcmp(word, "machinedeployment") == 0 ? KIND_POOL : FIND_ROW(word, kind_info, KIND_COUNT);
    if (kind == KIND_COUNT || object->text[length] != '/')
        return *object;
    *kinds &= KIND_BIT(kind);
    return doc_excerpt(object->text + length + 1, object->place);
}

const RequestPattern *read_request_pattern(Reader *reader, const Doc *doc) {
    RequestPattern *pattern = ARENA_NEW(reader->arena, RequestPattern);
    const Doc *request = doc_get(doc, "request");
    Parts parts = {0};
    read_keys(reader, doc, request_keys, &parts);
    if (request->type == DOC_MAP)
        read_keys(reader, request, request_keys + 1, &parts);
    if (doc_get(request, "count") != NULL)
        reader_fail(reader, request->place, "'count' goes beside 'request', not inside it");
    pattern->verbs =
        request->type == DOC_MAP ? EVERY : (uint32_t)read_set(reader, request, verbs_of);
    if (parts.verb != NULL)
        pattern->verbs &= (uint32_t)read_set(reader, parts.verb, verbs_of);
    if (pattern->verbs == 0)
        reader_fail(reader, request->place,
                    "no verb suits this; give it once, as in {request: evict}");
    pattern->actors =
        parts.actor != NULL ? (uint32_t)read_set(reader, parts.actor, actors_of) : EVERY;
    uint64_t results =
        parts.result != NULL ? read_set(reader, parts.result, results_of) : UINT64_MAX;
    pattern->results = (uint32_t)results;
    pattern->cloud_results = (uint32_t)(results >> 32);
    pattern->function = parts.function != NULL ? read_function(reader, parts.function) : NULL;
    Kinds kinds =
        parts.kind != NULL ? (Kinds)read_set(reader, parts.kind, kinds_of) & ALL_KINDS : ALL_KINDS;
    if (pattern->verbs == 1U << VERB_EVICT)
        kinds &= KIND_BIT(KIND_POD);
    Doc object =
        parts.object != NULL ? take_kind(parts.object, &kinds) : doc_excerpt("*", doc->place);
    if (kinds == 0)
        reader_fail(reader, doc->place, "verb, kind and object together leave no kind to match");
    else
        read_names_by_kind(reader, &object, kinds, pattern->names);
    if (parts.object != NULL && strcmp(object.text, "*") != 0)
        pattern->mentions = read_mentions(reader, &object, kinds);
    return pattern;
}

bool request_matches(const RequestPattern *pattern, const Request *request) {
    uint32_t result = verb_is_cloud_call(request->verb)
                          ? pattern->cloud_results >> request->cloud_result
                          : pattern->results >> request->result;
    return (pattern->verbs >> request->verb & pattern->actors >> request->actor & result & 1) !=
               0 &&
           request->kind < KIND_COUNT &&
           names_cover(pattern->names[request->kind], request->name) &&
           (pattern->function == NULL || g_strcmp0(pattern->function, request->function) == 0);
}

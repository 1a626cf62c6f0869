#include "lang/schedule.h"

#include "lang/step_keys.h"
#include "lang/yaml/schema.h"
#include "model/objects/words.h"

typedef struct {
    Duration amount;
    unsigned fails_after, picks;
    const Doc *step, *actor, *verb, *kind, *name;
    int64_t occurrence;
} Parts;

const Key deviation_keys[] = {
    KEY("delay", key_duration, Parts, amount, "It comes this much later."),
    KEY("fail", key_choice, Parts, fails_after,
        "The request errors, before or after it takes effect.", .words = "before|after"),
    KEY("kill", key_duration, Parts, amount,
        "The process dies after this write, and is down for this long."),
    KEY("pick", key_choice, Parts, picks, "The tie breaks the other way.", .words = "other"),
    KEY("step", key_document, Parts, step,
        "The step with a window that is delayed, by its id or position."),
    KEY("actor", key_document, Parts, actor, "Who acts."),
    KEY("verb", key_document, Parts, verb, "A request's verb, or watch, reconcile or order."),
    KEY("kind", key_document, Parts, kind, "The kind of the object."),
    KEY("name", key_document, Parts, name, "Its name."),
    KEY("occurrence", key_count64, Parts, occurrence,
        "Which time that the run comes here; by default the first.", .least = 1,
        .most = UINT32_MAX),
    {0},
};

// Sites also have names that no object has: a pool's for a creation, and patterns for lists.
static NameText site_name(const ClusterSpec *spec, Kind kind, Name name) {
    if (kind == KIND_COUNT || (name.number == 0 && name.owner == owner_count(spec, kind)))
        return (NameText){""};
    NameText text = name_text(spec, kind, name);
    if (kind_is_owner(kind) && name.number == NAME_ANY && name.owner != NAME_ANY)
        g_strlcat(text.text, "*", sizeof text.text);
    return text;
}

static Name read_site_name(Reader *reader, const Doc *doc, Kind kind) {
    const ClusterSpec *spec = reader->spec;
    if (kind == KIND_COUNT || doc == NULL)
        return (Name){kind == KIND_COUNT ? 0 : owner_count(spec, kind), 0};
    if (g_str_equal(read_text(reader, doc), "*"))
        return EVERY_NAME;
    Name name = {0, 0};
    if (name_parse(spec, kind, doc->text, &name))
        return name;
    for (name.owner = 0; name.owner < owner_count(spec, kind); name.owner++) {
        name.number = g_str_has_suffix(doc->text, "*") ? NAME_ANY : 0;
        if (g_str_equal(site_name(spec, kind, name).text, doc->text))
            return name;
    }
    return read_name(reader, doc, kind);
}

static Site read_site(Reader *reader, const Doc *doc, const Parts *parts, const Case *c) {
    if (parts->step != NULL) {
        const Step *step = read_step_reference(reader, parts->step, c);
        if (step != NULL && (step->at.length == 0 || doc_get(doc, "delay") == NULL))
            reader_fail(reader, parts->step->place,
                        "a schedule can only 'delay' a step, and only one that has a window, such "
                        "as 60s..90s");
        return step_site(step != NULL ? (size_t)(step - c->steps) : 0);
    }
    if (parts->actor == NULL || parts->verb == NULL ||
        (parts->name != NULL && parts->kind == NULL)) {
        reader_fail(reader, doc->place,
                    "a deviation needs 'actor', 'verb', 'kind' and 'name', or else 'step'");
        return (Site){0};
    }
    Actor actor = read_actor(reader, parts->actor);
    Verb verb = (Verb)READ_ROW(reader, parts->verb, "verb", verb_words, VERB_STEP);
    Kind kind = parts->kind != NULL ? read_kind(reader, parts->kind) : KIND_COUNT;
    return site_of(actor, verb, kind, read_site_name(reader, parts->name, kind));
}

static Deviation read_deviation(Reader *reader, const Doc *doc, const Case *c) {
    static const struct {
        const char *key;
        DeviationKind kind;
    } kinds[] = {{"delay", DEVIATION_DELAY},
                 {"fail", DEVIATION_FAIL_BEFORE},
                 {"kill", DEVIATION_KILL},
                 {"pick", DEVIATION_PICK}};
    Parts parts = {.occurrence = 1};
    read_keys(reader, doc, deviation_keys, &parts);
    Deviation deviation = {.occurrence = (uint32_t)parts.occurrence, .amount = parts.amount};
    size_t given = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (doc_get(doc, kinds[i].key) != NULL) {
            deviation.kind = parts.fails_after != 0 ? DEVIATION_FAIL_AFTER : kinds[i].kind;
            given++;
        }
    }
    if (given != 1)
        reader_fail(reader, doc->place,
                    "a deviation has one of 'delay', 'fail', 'kill' and 'pick'");
    deviation.site = read_site(reader, doc, &parts, c);
    return deviation;
}

static void read_schedule(Reader *reader, const Doc *doc, const Key *key, void *member) {
    Case *c = member;
    for (guint i = 0; read_is_list(reader, doc, SCHEDULE_CAPACITY) && i < doc->count; i++)
        c->schedule.deviations[c->schedule.count++] = read_deviation(reader, doc->items[i], c);
}

const KeyType key_schedule = {read_schedule, NULL, schema_append_maps};

static void add_site(Doc *doc, const Case *c, Site site) {
    if (site.verb == VERB_STEP) {
        const char *id = c->steps[site.owner].id;
        doc_set(doc, "step", *id != '\0' ? doc_new_text(id) : doc_new_printf("%u", site.owner + 1));
        return;
    }
    NameText name = site_name(&c->spec, (Kind)site.kind, (Name){site.owner, site.number});
    doc_set(doc, "actor", doc_new_text(actor_info[site.actor].name));
    doc_set(doc, "verb", doc_new_text(verb_words[site.verb]));
    if (site.kind != KIND_COUNT)
        doc_set(doc, "kind", doc_new_text(kind_info[site.kind].name));
    if (*name.text != '\0')
        doc_set(doc, "name", doc_new_text(name.text));
}

Doc *schedule_to_document(const Case *c, const Schedule *schedule) {
    Doc *list = doc_new(DOC_LIST);
    for (size_t i = 0; i < schedule->count; i++) {
        const Deviation *deviation = &schedule->deviations[i];
        Doc *doc = doc_append(list, doc_new(DOC_MAP));
        if (deviation->kind == DEVIATION_DELAY || deviation->kind == DEVIATION_KILL)
            doc_set(doc, deviation->kind == DEVIATION_KILL ? "kill" : "delay",
                    doc_new_text(duration_text(deviation->amount).text));
        else if (deviation->kind == DEVIATION_PICK)
            doc_set(doc, "pick", doc_new_text("other"));
        else
            doc_set(doc, "fail",
                    doc_new_text(deviation->kind == DEVIATION_FAIL_AFTER ? "after" : "before"));
        add_site(doc, c, deviation->site);
        if (deviation->occurrence > 1)
            doc_set(doc, "occurrence", doc_new_printf("%u", deviation->occurrence));
    }
    return list;
}

static void append_site(GString *out, const Case *c, Site site) {
    if (site.verb == VERB_STEP) {
        g_string_append_printf(out, "the step '%s'", c->steps[site.owner].text);
        return;
    }
    const char *actor = actor_info[site.actor].name;
    if (site.verb == VERB_WATCH)
        g_string_append_printf(out, "%s's watch event", actor);
    else
        g_string_append_printf(out, "%s's %s", actor, verb_words[site.verb]);
    NameText name = site_name(&c->spec, (Kind)site.kind, (Name){site.owner, site.number});
    if (site.kind != KIND_COUNT && site.verb != VERB_DISCOVER)
        g_string_append_printf(out, " %s %s%s%s", site.verb == VERB_WATCH ? "for" : "of",
                               kind_info[site.kind].name, *name.text != '\0' ? " " : "", name.text);
}

static const char *ordinal_suffix(uint32_t number) {
    static const char *const suffixes[] = {"th", "st", "nd", "rd"};
    return number % 100 / 10 == 1 || number % 10 > 3 ? "th" : suffixes[number % 10];
}

char *deviation_describe(const Case *c, const Deviation *deviation) {
    GString *out = g_string_new("");
    DurationText amount = duration_text(deviation->amount);
    if (deviation->kind == DEVIATION_KILL) {
        const char *process = actor_process_name((Actor)deviation->site.actor);
        g_string_append_printf(out, "%s crashed right after ",
                               *process != '\0' ? process : "the process");
    }
    append_site(out, c, deviation->site);
    if (deviation->occurrence > 1)
        g_string_append_printf(out, " (the %u%s)", deviation->occurrence,
                               ordinal_suffix(deviation->occurrence));
    if (deviation->kind == DEVIATION_DELAY)
        g_string_append_printf(out, " came %s late", amount.text);
    else if (deviation->kind == DEVIATION_KILL)
        g_string_append_printf(out, " and was down for %s", amount.text);
    else if (deviation->kind == DEVIATION_PICK)
        g_string_append(out,
                        deviation->site.verb == VERB_ORDER ? " fell the other way" : " lost a tie");
    else
        g_string_append(out, deviation->kind == DEVIATION_FAIL_AFTER
                                 ? " took effect, but its answer was lost"
                                 : " failed without taking effect");
    return g_string_free(out, FALSE);
}

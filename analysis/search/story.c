#include "analysis/search/story.h"

#include "lang/schedule.h"
#include "lang/yaml/syntax.h"
#include "model/objects/field.h"
#include "model/objects/words.h"
#include "sim/search/subject.h"

// Options are the digits of one number, each with a base of its own.
static unsigned count_values(const char *option) {
    unsigned count = 1;
    for (; *option != '>'; option++)
        count += *option == '|';
    return count;
}

static char *choose_options(const char *text, uint32_t *digits) {
    GString *out = g_string_new(NULL);
    for (const char *open; (open = strchr(text, '<')) != NULL; text = strchr(open, '>') + 1) {
        g_string_append_len(out, text, open - text);
        const char *value = open + 1;
        for (unsigned skipped = *digits % count_values(open); skipped > 0; skipped--)
            value = strchr(value, '|') + 1;
        *digits /= count_values(open);
        g_string_append_len(out, value, (gssize)strcspn(value, "|>"));
    }
    return g_string_free(g_string_append(out, text), FALSE);
}

bool invention_lower_option(Deviation *invention, unsigned n) {
    const Move *move = move_of(invention);
    g_autofree char *text = g_strconcat(move->text, move->undo, NULL);
    uint32_t unit = 1;
    const char *open = strchr(text, '<');
    for (; open != NULL && n > 0; open = strchr(open + 1, '<'), n--)
        unit *= count_values(open);
    if (open != NULL && invention->occurrence / unit % count_values(open) > 0)
        invention->occurrence -= unit;
    return open != NULL;
}

// With quotes, if YAML needs them.
static void append_text(GString *out, const char *text) {
    g_autoptr(Doc) list = doc_new(DOC_LIST);
    doc_append(list, doc_new_text(text));
    g_autofree char *line = doc_to_line(list);
    g_string_append_len(out, line + 1, (gssize)strlen(line) - 2);
}

static const char *append_word(GString *out, const char *word, const ClusterSpec *spec,
                               const Deviation *invention) {
    static const struct {
        const char *word;
        Kind kind;
        uint32_t further;
    } names[] = {{"pool", KIND_POOL, 0},
                 {"workload", KIND_WORKLOAD, 0},
                 {"machine", KIND_MACHINE, 0},
                 {"node", KIND_NODE, 0},
                 {"next", KIND_NODE, 1}};
    Name name = {invention->site.owner, invention->site.number};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!g_str_has_prefix(word, names[i].word))
            continue;
        name.number = kind_is_owner(names[i].kind) ? 0 : name.number + names[i].further;
        append_text(out, name_text(spec, names[i].kind, name).text);
        return word + strlen(names[i].word);
    }
    if (g_str_has_prefix(word, "zone")) {
        append_text(out, spec->zones[spec->pools[name.owner].node.zone]);
        return word + strlen("zone");
    }
    assert(g_str_has_prefix(word, "size"));
    char *end = NULL;
    gint64 size = g_ascii_strtoll(word + strlen("size"), &end, 10) +
                  (move_of(invention)->object == ON_WORKLOAD ? spec->workloads[name.owner].replicas
                                                             : spec->pools[name.owner].replicas);
    g_string_append_printf(out, "%" G_GINT64_FORMAT, GREATER(size, 1));
    return end;
}

static void append_map(GString *out, const char *text, uint32_t *digits, const Case *c,
                       const Deviation *invention) {
    g_autofree char *chosen = choose_options(text, digits);
    for (const char *at = chosen; *at != '\0';)
        if (*at == '$')
            at = append_word(out, at + 1, &c->spec, invention);
        else
            g_string_append_c(out, *at++);
    g_string_append(out, "}, ");
}

static Time time_of(const Doc *step) {
    Time time = 0;
    parse_duration(doc_get(step, "at")->text, &time);
    return time;
}

Doc *invention_document(const Case *c, const Deviation *invention) {
    const Move *move = move_of(invention);
    uint32_t digits = invention->occurrence;
    g_autoptr(GString) text = g_string_new("[{");
    if (!move_is_setting(move))
        g_string_append_printf(text, "at: %s, ", duration_text(invention->amount).text);
    append_map(text, move->text, &digits, c, invention);
    if (move->undo != NULL)
        append_map(g_string_append_c(text, '{'), move->undo, &digits, c, invention);
    Doc *list = doc_parse(g_string_append_c(text, ']')->str, c->scenario->path, NULL);
    assert(list != NULL);
    if (move->undo != NULL) { // its object may have gone by then
        Time time = LESSER(invention->amount + time_of(list->items[1]), c->duration - 1);
        doc_set(list->items[1], "at", doc_new_text(duration_text(time).text));
        doc_set(list->items[1], "optional", doc_new_text("true"));
    }
    return list;
}

const Doc *setting_place(const Doc *document, const Deviation *invention) {
    MoveObject object = move_of(invention)->object;
    if (object == SETS_SCENARIO)
        return document;
    const Doc *list = doc_get(document, object == SETS_POOL ? "pools" : "workloads");
    return invention->site.owner < doc_length(list) ? doc_item(list, invention->site.owner) : NULL;
}

Doc *story_steps(Doc *document) {
    Doc *given = doc_get(document, "steps");
    if (given != NULL && given->type == DOC_LIST)
        return given;
    Doc *list = doc_new(DOC_LIST);
    if (doc_length(given) > 0)
        doc_append(list, doc_copy(given));
    return doc_set(document, "steps", list);
}

static void add_step(Doc *steps, size_t own_count, const Doc *step, uint8_t origin,
                     StepOrigins *origins) {
    guint place = steps->count;
    for (; place > own_count && time_of(steps->items[place - 1]) > time_of(step); place--)
        origins->of[place - own_count] = origins->of[place - own_count - 1];
    origins->of[place - own_count] = origin;
    doc_insert(steps, place, doc_copy(step));
}

Doc *story_document(const Case *c, const Schedule *schedule, StepOrigins *origins) {
    Doc *document = doc_copy(c->document);
    for (size_t i = 0; i < schedule->count; i++) {
        const Deviation *invention = &schedule->deviations[i];
        if (invention->kind != DEVIATION_INVENTED)
            continue;
        g_autoptr(Doc) parts = invention_document(c, invention);
        if (move_is_setting(move_of(invention)))
            doc_merge((Doc *)setting_place(document, invention), parts->items[0]);
        else
            for (guint j = 0; j < parts->count; j++)
                add_step(story_steps(document), c->step_count, parts->items[j], (uint8_t)i,
                         origins);
    }
    return document;
}

Scenario *story_scenario(const Case *c, const Schedule *schedule) {
    g_autoptr(Doc) document = story_document(c, schedule, &(StepOrigins){0});
    return scenario_from_document(document, c->scenario->path, NULL, NULL);
}

Doc *story_with_schedule(const Case *c, const Schedule *schedule) {
    Doc *document = story_document(c, schedule, &(StepOrigins){0});
    Schedule rest = *schedule;
    schedule_filter(&rest, ~schedule_select(&rest, DEVIATION_INVENTED));
    g_autoptr(Scenario) story = rest.count > 0 ? story_scenario(c, schedule) : NULL;
    if (story != NULL)
        doc_set(document, "schedule", schedule_to_document(story->cases, &rest));
    return document;
}

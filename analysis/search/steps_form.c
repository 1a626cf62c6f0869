#include "analysis/search/steps_form.h"

#include "lang/yaml/syntax.h"
#include "model/objects/field.h"

// A step is blunter than a deviation, and real timings differ a little from ours. So a fault is
// first given whole seconds on both sides and a longer delay, and is narrowed only if that fails.
typedef struct {
    Duration lead; // the step starts at a multiple of this, at least half of it ahead
    Duration least_amount;
} Style;

static const Style styles[] = {
    {SECOND, SECOND}, {SECOND, 200}, {SECOND, 50}, {SECOND, 0},
    {100, 0},         {1, SECOND},   {1, 100},     {1, 0},
};

static Doc *new_duration(Duration duration) {
    return doc_new_text(duration_text(duration).text);
}

static Doc *new_step(Time at, const char *action, Doc **arguments) {
    Doc *step = doc_new(DOC_MAP);
    doc_set(step, "at", new_duration(at));
    *arguments = doc_set(step, action, doc_new(DOC_MAP));
    return step;
}

// NULL for a deviation that no step stands for.
static Doc *step_for(const Case *c, const Deviation *deviation, Time time, Style style) {
    const ActorInfo *actor = &actor_info[deviation->site.actor];
    const char *process = actor_process_name((Actor)deviation->site.actor);
    Time start = GREATER(time - style.lead / 2, 0) / style.lead * style.lead;
    Duration amount = GREATER(deviation->amount, GREATER(style.least_amount, 1));
    bool late = deviation_is_lateness(deviation);
    Doc *step = NULL, *arguments = NULL;
    if (deviation->kind == DEVIATION_KILL) {
        step = new_step(time + c->spec.world.api_latency + 1, "restart", &arguments);
        doc_set(arguments, "process", doc_new_text(process));
        doc_set(arguments, "down", new_duration(GREATER(deviation->amount, style.least_amount)));
    } else if (late && deviation->site.verb == VERB_WATCH) {
        step = new_step(start, "lag", &arguments);
        doc_set(arguments, "process", doc_new_text(process));
        doc_set(arguments, "kind",
                doc_new_text(deviation->site.kind == KIND_POOL
                                 ? "machinedeployment"
                                 : kind_info[deviation->site.kind].name));
        doc_set(arguments, "by", new_duration(amount));
        doc_set(arguments, "for", new_duration(style.lead > 1 ? 2 * style.lead : 1));
    } else if (late && actor->controller != ACTOR_NOBODY) {
        Time end = (time + amount + style.lead - 1) / style.lead * style.lead;
        step = new_step(start, "pause", &arguments);
        doc_set(arguments, "controller", doc_new_text(actor_info[actor->controller].name));
        doc_set(arguments, "for", new_duration(end - start));
    }
    return step;
}

static void fix_step_times(Doc *steps, const Witness *witness) {
    const Case *c = witness_case(witness);
    for (size_t i = 0; i < c->step_count; i++) {
        const Step *step = &c->steps[i];
        Duration delay = 0;
        for (size_t j = 0; j < witness->schedule.count; j++)
            if (site_equal(witness->schedule.deviations[j].site, step_site(i)))
                delay = LESSER(witness->schedule.deviations[j].amount, step->at.length);
        if (step->at.length > 0)
            doc_set(steps->items[i], step->when != NULL ? "after" : "at",
                    new_duration(step->at.start + delay));
    }
}

static void insert_in_order(Doc *steps, Doc *step) {
    Time at = 0, other = 0;
    parse_duration(doc_get(step, "at")->text, &at);
    guint index = 0;
    for (; index < steps->count; index++) {
        const Doc *time = doc_get(steps->items[index], "at");
        if (time != NULL && parse_duration(time->text, &other) == NULL && other > at)
            break;
    }
    doc_insert(steps, index, step);
}

static Doc *translate(const Witness *witness, Style style) {
    const Case *c = witness_case(witness);
    g_autoptr(Doc) document = doc_copy(c->document);
    const Doc *given = doc_get(c->document, "steps");
    Doc *steps = doc_set(document, "steps", doc_new(DOC_LIST));
    for (guint i = 0; i < c->step_count; i++)
        doc_append(steps, doc_copy(doc_item(given, i)));
    fix_step_times(steps, witness);
    for (size_t i = 0; i < witness->schedule.count; i++) {
        const Deviation *deviation = &witness->schedule.deviations[i];
        if (deviation->site.verb == VERB_STEP)
            continue;
        Doc *step = step_for(c, deviation, witness->times[i], style);
        if (step == NULL)
            return NULL;
        insert_in_order(steps, step);
    }
    doc_remove(document, "explore");
    return g_steal_pointer(&document);
}

static bool shows(const Witness *witness, const Doc *document, const char *cause) {
    g_autoptr(Scenario) scenario =
        scenario_from_document(document, witness->scenario->path, NULL, NULL);
    g_auto(Diagnosis) diagnosis = {0};
    return witness_replays(witness, scenario, cause, &diagnosis);
}

Doc *steps_form(const Witness *witness, const char *cause) {
    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        g_autoptr(Doc) document = translate(witness, styles[i]);
        if (document == NULL)
            break;
        if (shows(witness, document, cause))
            return g_steal_pointer(&document);
    }
    return NULL;
}

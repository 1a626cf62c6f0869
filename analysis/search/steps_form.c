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

static void fix_step_times(Doc *steps, const Draft *draft) {
    const Case *c = draft_case(draft);
    for (size_t i = 0; i < c->step_count; i++) {
        const Step *step = &c->steps[i];
        Duration delay = 0;
        for (size_t j = 0; j < draft->schedule.count; j++)
            if (site_equal(draft->schedule.deviations[j].site, step_site(i)))
                delay = LESSER(draft->schedule.deviations[j].amount, step->at.length);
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

static Doc *translate(const Draft *draft, Style style) {
    const Case *c = draft_case(draft);
    g_autoptr(Doc) document = story_document(c, &draft->schedule, &(StepOrigins){0});
    Doc *steps = story_steps(document);
    fix_step_times(steps, draft);
    for (size_t i = 0; i < draft->schedule.count; i++) {
        const Deviation *deviation = &draft->schedule.deviations[i];
        if (deviation->kind == DEVIATION_INVENTED || deviation->site.verb == VERB_STEP)
            continue;
        Doc *step = step_for(c, deviation, draft->times[i], style);
        if (step == NULL)
            return NULL;
        insert_in_order(steps, step);
    }
    doc_remove(document, "explore");
    return g_steal_pointer(&document);
}

static bool shows_cause(const Draft *draft, const Doc *document) {
    g_autoptr(Scenario) scenario =
        scenario_from_document(document, draft->scenario->path, NULL, NULL);
    if (scenario == NULL)
        return false;
    const Trial *trial = runner_try(draft->subject->runner, &(RunPlan){.c = scenario->cases});
    return draft->cause == CAUSE_ABORTED
               ? trial->status != SIM_OK
               : trial_find_cause(trial, scenario->cases, draft->cause) != NULL;
}

Doc *steps_form(const Draft *draft) {
    for (size_t i = 0; i < COUNT_OF(styles) && !subject_is_out_of_time(&draft->subject->subject);
         i++) {
        g_autoptr(Doc) document = translate(draft, styles[i]);
        if (document == NULL)
            break;
        if (shows_cause(draft, document))
            return g_steal_pointer(&document);
    }
    return NULL;
}

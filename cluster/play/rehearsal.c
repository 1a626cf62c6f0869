#include "cluster/play/rehearsal.h"

#include "cluster/play/loop.h"
#include "lang/schedule.h"
#include "runner/run.h"

typedef struct {
    Director director;
    ChoiceListener listener;
    Rehearsal *rehearsal;
    GArray *visits; // of Site, since the latest step
    bool wants_cues;
} Prompter;

Site site_at_proxy(Site site) {
    ProcessId process = actor_info[site.actor].process;
    site.actor = process != PROCESS_NONE ? process_actor[process] : ACTOR_NOBODY;
    if (site.verb == VERB_CREATE || site.verb == VERB_LIST) // neither has a name yet
        site.owner = site.number = 0;
    return site;
}

static void add_line(Prompter *prompter, Time time, const char *what, bool is_proxys) {
    ScriptLine line = {time, g_strdup(what), is_proxys, g_ptr_array_new_with_free_func(g_free)};
    g_array_append_val(prompter->rehearsal->lines, line);
}

static void begin_step(Director *director, const Step *step, Time now) {
    Prompter *prompter = CONTAINER_OF(director, Prompter, director);
    g_autofree char *text =
        step->when != NULL ? g_strdup_printf("%s, %s after %s", step->text,
                                             duration_text(step->at.start).text, step->when->text)
                           : g_strdup(step->text);
    g_array_set_size(prompter->visits, 0);
    if (!prompter->wants_cues)
        add_line(prompter, now, text, means_of(step->action) == BY_PROXY);
}

static void take_orders(Director *director) {
    const GArray *lines = CONTAINER_OF(director, Prompter, director)->rehearsal->lines;
    for (guint i = 0; i < director->orders->len; i++)
        g_ptr_array_add(g_array_index(lines, ScriptLine, lines->len - 1).commands,
                        words_text(((Order *)director->orders->pdata[i])->words));
    g_ptr_array_set_size(director->orders, 0);
}

static void take_choice(ChoiceListener *listener, const ChoicePoint *point,
                        const Deviation *taken) {
    Prompter *prompter = CONTAINER_OF(listener, Prompter, listener);
    Director *director = &prompter->director;
    Site site = site_at_proxy(point->site);
    g_array_append_val(prompter->visits, site);
    if (taken == NULL)
        return;
    g_autofree char *text = deviation_describe(director->c, taken);
    if (!prompter->wants_cues) {
        add_line(prompter, point->time, text, true);
        return;
    }
    Cue cue = {{site, 0, taken->kind, taken->amount},
               director->current != NULL ? (int32_t)(director->current - director->c->steps)
                                         : UNSET,
               g_steal_pointer(&text)};
    for (guint i = 0; i < prompter->visits->len; i++)
        cue.deviation.occurrence += site_equal(g_array_index(prompter->visits, Site, i), site);
    g_array_append_val(prompter->rehearsal->cues, cue);
}

// A cluster may be slower than the model, so it gets more time. Not so for an `at-end`.
static Duration length_of_round(const Case *c, Time finding) {
    Duration grace = finding != c->duration ? CLAMP(finding / 4, 10 * SECOND, 2 * MINUTE) : 0;
    return MAX(c->duration, finding > 0 ? (finding + grace) / SECOND * SECOND : 0);
}

// Cues come from the run that has the finding, and commands from the one that is to be played.
static bool run_through(Rehearsal *rehearsal, bool wants_cues, GError **error) {
    g_autoptr(GArray) visits = g_array_new(FALSE, FALSE, sizeof(Site));
    g_autoptr(Runner) runner = runner_new();
    Prompter prompter = {{.begins = begin_step,
                          .ordered = wants_cues ? NULL : take_orders,
                          .translation.origin = wall_now() / SECOND * SECOND},
                         {.offered = take_choice},
                         rehearsal,
                         visits,
                         wants_cues};
    Director *director = &prompter.director;
    if (!director_load(director, rehearsal->form->document, rehearsal->path,
                       wants_cues ? NULL : rehearsal->overrides, rehearsal->venue, error))
        return false;
    if (!wants_cues) {
        add_line(&prompter, 0, "", false);
        for (uint32_t pool = 0; pool < director->c->spec.pool_count; pool++)
            order_reset(director->orders, &director->translation, pool);
        take_orders(director);
    }
    runner_try(runner, &(RunPlan){.c = director->c,
                                  .listener = &prompter.listener,
                                  .observer = &director->observer});
    rehearsal->length = length_of_round(director->c, rehearsal->form->finding_time);
    director_clear(director);
    return true;
}

static void list_other_commands(Rehearsal *rehearsal) {
    const Venue *venue = rehearsal->venue;
    g_autoptr(GPtrArray) listing = words_to_list_pools(venue), orders = orders_new();
    g_ptr_array_add(rehearsal->reads, words_text(listing));
    for (ClusterId cluster = 0; cluster < CLUSTER_COUNT; cluster++) {
        g_autoptr(GPtrArray) words = words_to_start_proxy(venue, cluster, "SOCKET");
        if (venue_has_own_cluster(venue, cluster))
            g_ptr_array_add(rehearsal->reads, words_text(words));
    }
    if (venue->hook != NULL) {
        order_hook(orders, venue, "end", NULL);
        g_ptr_array_add(rehearsal->endings, words_text(((Order *)orders->pdata[0])->words));
    }
}

static void cue_clear(void *cue) {
    g_free(((Cue *)cue)->text);
}

static void line_clear(void *line) {
    g_free(((ScriptLine *)line)->what);
    g_ptr_array_unref(((ScriptLine *)line)->commands);
}

static bool violates_anything(const Case *c) {
    g_autoptr(Runner) runner = runner_new();
    return runner_try(runner, &(RunPlan){.c = c})->violation_count > 0;
}

Rehearsal *rehearse(const Case *c, const Case *unfixed, const Overrides *overrides,
                    const Venue *venue, bool may_move, GError **error) {
    bool is_fix = unfixed != NULL && !violates_anything(c) && violates_anything(unfixed);
    Form *form = form_find(is_fix ? unfixed : c, venue, may_move, error);
    if (form == NULL)
        return NULL;
    g_autoptr(Rehearsal) rehearsal = g_new(Rehearsal, 1);
    *rehearsal = (Rehearsal){c->scenario->path,
                             c->name,
                             is_fix ? overrides : NULL,
                             venue,
                             form,
                             g_array_new(FALSE, FALSE, sizeof(Cue)),
                             g_array_new(FALSE, FALSE, sizeof(ScriptLine)),
                             g_ptr_array_new_with_free_func(g_free),
                             g_ptr_array_new_with_free_func(g_free),
                             0};
    list_other_commands(rehearsal);
    g_array_set_clear_func(rehearsal->cues, cue_clear);
    g_array_set_clear_func(rehearsal->lines, line_clear);
    return run_through(rehearsal, true, error) && run_through(rehearsal, false, error)
               ? g_steal_pointer(&rehearsal)
               : NULL;
}

void rehearsal_free(Rehearsal *rehearsal) {
    form_free(rehearsal->form);
    g_array_unref(rehearsal->cues);
    g_array_unref(rehearsal->lines);
    g_ptr_array_unref(rehearsal->reads);
    g_ptr_array_unref(rehearsal->endings);
    g_free(rehearsal);
}

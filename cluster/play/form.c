#include "cluster/play/form.h"

#include "cluster/play/proxy.h"
#include "cluster/play/roster.h"
#include "lang/schedule.h"
#include "lang/yaml/syntax.h"
#include "runner/run.h"

// Stands in for a lost tie, and is the first length of a fault that stands in for a deviation.
#define MOMENT ((Duration)100)

enum { PASSES = 6, EVENTS_TO_SPEND = 200000000, SPARE_MACHINES = 2 };

typedef struct {
    Form *form;
    const Case *written;
    const Venue *venue;
    Runner *runner;
    const char *reason;   // of the finding
    double most_machines; // a longer fault must not run up the bill
    uint64_t events;
} Search;

typedef enum { LOSES_FINDING, SHOWS_FINDING_DEARLY, SHOWS_FINDING } Showing;

static double machines_created(const Trial *trial) {
    return trial->measures.all.values[MEASURE_MACHINES_CREATED];
}

static Showing try_form(Search *search, const Doc *document) {
    g_auto(Director) director = {0};
    g_autoptr(GError) error = NULL;
    if (!director_load(&director, document, search->written->scenario->path, NULL, search->venue,
                       &error))
        return LOSES_FINDING;
    const Trial *trial = runner_try(search->runner, &(RunPlan){.c = director.c, .measured = true});
    search->events += trial->events;
    for (size_t i = 0; i < trial->violation_count; i++)
        if (g_strcmp0(violation_name(director.c, &trial->violations[i]), search->form->finding) ==
                0 &&
            g_str_equal(violation_reason(&trial->violations[i]), search->reason))
            return machines_created(trial) <= search->most_machines ? SHOWS_FINDING
                                                                    : SHOWS_FINDING_DEARLY;
    return search->form->finding == NULL ? SHOWS_FINDING : LOSES_FINDING;
}

// Takes the document, and makes it the form's if it shows the finding.
static bool adopt(Search *search, Doc *document) {
    bool shows = try_form(search, document) != LOSES_FINDING;
    doc_free(shows ? search->form->document : document);
    if (shows)
        search->form->document = document;
    return shows;
}

// What the case lists comes first, and a check before an expectation.
static int rank_of(const Case *c, const Violation *violation) {
    const Expectation *expectation = violation_expectation(c, violation);
    if (expectation == NULL)
        return c->tolerances[violation->check] == MUST_BE_VIOLATED ? 5 : 3;
    if (condition_why_unseen(expectation->condition) != NULL)
        return 1;
    return expectation->tolerance == MUST_BE_VIOLATED ? 4 : 2;
}

typedef struct {
    ChoiceListener listener;
    const Schedule *schedule;
    Time times[SCHEDULE_CAPACITY];
} Hits;

static void note_hit(ChoiceListener *listener, const ChoicePoint *point, const Deviation *taken) {
    Hits *hits = CONTAINER_OF(listener, Hits, listener);
    if (taken != NULL)
        hits->times[schedule_find(hits->schedule, taken)] = point->time;
}

static void choose_finding(Search *search, Hits *hits) {
    const Case *c = search->written;
    const Trial *trial = runner_try(
        search->runner, &(RunPlan){.c = c, .listener = &hits->listener, .measured = true});
    const Violation *best = NULL;
    for (size_t i = 0; i < trial->violation_count; i++)
        if (best == NULL || rank_of(c, &trial->violations[i]) > rank_of(c, best))
            best = &trial->violations[i];
    search->form->finding = best != NULL ? g_strdup(violation_name(c, best)) : NULL;
    search->reason = best != NULL ? violation_reason(best) : "";
    search->most_machines = machines_created(trial) + SPARE_MACHINES;
}

static Doc *step_at(const Doc *document, guint index) {
    return (Doc *)doc_item(doc_get(document, "steps"), index);
}

static const char *time_key(const Doc *step) {
    return doc_get(step, "when") != NULL ? "after" : "at";
}

static Doc *lag_of(ProcessId process, Kind kind, Duration by, Duration length) {
    Doc *lag = with_text(NULL, "process", actor_info[process_actor[process]].name);
    return with_duration(with_duration(with_text(lag, "kind", kind_info[kind].name), "by", by),
                         "for", length);
}

// The form with one deviation told otherwise; NULL if there is no other way to tell it.
static Doc *retold(const Search *search, guint index, Time time) {
    const Deviation *deviation = &search->written->schedule.deviations[index];
    Site site = deviation->site;
    const ActorInfo *actor = &actor_info[site.actor];
    Duration amount = deviation->kind == DEVIATION_DELAY ? deviation->amount : MOMENT;
    g_autoptr(Doc) copy = doc_copy(search->form->document);
    Doc *schedule = doc_get(copy, "schedule"), *steps = doc_get(copy, "steps");
    if (site.verb == VERB_STEP) {
        Window window = search->written->steps[site.owner].at;
        with_duration(steps->items[site.owner], time_key(steps->items[site.owner]),
                      window.start + MIN(amount, window.length));
    } else if (site.verb == VERB_WATCH && actor->process < (int)PROXIED_COUNT) {
        doc_set(doc_append(steps, with_duration(NULL, "at", time)), "lag",
                lag_of(actor->process, (Kind)site.kind, amount, MOMENT));
    } else if (site.verb == VERB_RECONCILE) {
        doc_set(doc_append(steps, with_duration(NULL, "at", time)), "pause",
                with_duration(with_text(NULL, "controller", actor_info[actor->controller].name),
                              "for", amount));
    } else if (site.verb <= VERB_EVICT && deviation->kind == DEVIATION_PICK) {
        doc_remove(with_duration(schedule->items[index], "delay", amount), "pick");
        return g_steal_pointer(&copy);
    } else {
        return NULL;
    }
    doc_remove_at(schedule, index);
    return g_steal_pointer(&copy);
}

static const char *deviation_why_unplayable(const Deviation *deviation, const Venue *venue) {
    Site site = deviation->site;
    if (deviation->kind == DEVIATION_PICK || site.verb == VERB_RECONCILE || site.verb == VERB_STEP)
        return "that is decided inside a process, and no pause or delay does the same";
    if (actor_info[site.actor].process >= (int)PROXIED_COUNT || site.verb == VERB_DISCOVER ||
        (site.verb > VERB_EVICT && site.verb != VERB_WATCH) ||
        api_kind_modelled_as((Kind)site.kind) == API_KIND_COUNT)
        return "the proxy sees only MCM's requests about pools, sets, machines, nodes and pods";
    return deviation->kind == DEVIATION_KILL && venue->hook == NULL
               ? "name a command that restarts the process with --hook"
               : NULL;
}

static bool retell_schedule(Search *search, const Hits *hits, GError **error) {
    const Case *c = search->written;
    for (guint i = (guint)c->schedule.count; i-- > 0;) {
        const Deviation *deviation = &c->schedule.deviations[i];
        Doc *other = retold(search, i, hits->times[i]);
        g_autofree char *text = deviation_describe(c, deviation);
        const char *why = deviation_why_unplayable(deviation, search->venue);
        if (other != NULL && adopt(search, other)) {
            g_ptr_array_add(search->form->changes, g_strconcat("in another form: ", text, NULL));
        } else if (why != NULL) {
            fail_at(error, doc_item(doc_get(c->document, "schedule"), i),
                    "it cannot be played that %s: %s", text, why);
            return false;
        }
    }
    return true;
}

// The proxy pauses a whole process. Where that hides the finding, a late cache may not.
static bool replace_pauses(Search *search, GError **error) {
    const Case *c = search->written;
    if (try_form(search, search->form->document) != LOSES_FINDING)
        return true;
    for (guint i = 0; i < c->step_count; i++) {
        const Step *step = &c->steps[i];
        for (size_t k = 0; g_str_equal(step->action->name, "pause") && k < WATCHED_KIND_COUNT;
             k++) {
            Doc *copy = doc_copy(search->form->document);
            Kind kind = api_kinds[watched_kinds[k]].modelled;
            doc_remove(step_at(copy, i), "pause");
            doc_set(step_at(copy, i), "lag",
                    lag_of(actor_info[step->arguments->actor].process, kind,
                           step->arguments->length, step->arguments->length));
            if (!adopt(search, copy))
                continue;
            g_ptr_array_add(search->form->changes,
                            g_strdup_printf("a lag of each %s in place of '%s'",
                                            kind_info[kind].name, step->text));
            return true;
        }
    }
    input_error(error, INPUT_ERROR_INVALID, (Place){.file = g_intern_string(c->scenario->path)},
                "this cannot be played: %s needs a fault of one controller alone, and the proxy "
                "cannot tell a process's controllers apart",
                search->form->finding);
    return false;
}

// In the order in which they are moved.
typedef enum { KNOB_FAULT_TIME, KNOB_STORY_TIME, KNOB_LATENESS, KNOB_SORTS } KnobSort;

// A time or a length in the form.
typedef struct {
    Doc *map;
    const char *key;
    Duration written, value;
    char *label;
    KnobSort sort;
} Knob;

static void add_knob(GArray *knobs, Doc *map, const char *key, KnobSort sort, const char *what,
                     guint index) {
    Knob knob = {.map = map, .key = key, .sort = sort};
    const Doc *text = doc_get(map, key);
    g_auto(GStrv) ends = g_strsplit(text != NULL ? text->text : "", "..", 2);
    if (ends[0] == NULL || parse_duration(g_strstrip(ends[0]), &knob.written) != NULL)
        return;
    knob.value = knob.written;
    knob.label = g_strdup_printf("'%s' of %s %u", key, what, index + 1);
    g_array_append_val(knobs, knob);
}

static void knob_clear(void *knob) {
    g_free(((Knob *)knob)->label);
}

static GArray *knobs_of(const Doc *document) {
    static const char *const faults[] = {"lag", "pause", "api-outage", "api-fault"};
    const Doc *steps = doc_get(document, "steps"), *schedule = doc_get(document, "schedule");
    GArray *knobs = g_array_new(FALSE, FALSE, sizeof(Knob));
    g_array_set_clear_func(knobs, knob_clear);
    for (guint i = 0; i < schedule->count; i++)
        add_knob(knobs, schedule->items[i], "delay", KNOB_LATENESS, "deviation", i);
    for (guint i = 0; i < steps->count; i++) {
        Doc *step = steps->items[i], *fault = NULL;
        for (size_t k = 0; fault == NULL && k < COUNT_OF(faults); k++)
            fault = doc_get(step, faults[k]);
        if (doc_get(step, time_key(step)) == NULL)
            with_duration(step, time_key(step), 0);
        add_knob(knobs, fault, "by", KNOB_LATENESS, "step", i);
        add_knob(knobs, fault, "for", KNOB_FAULT_TIME, "step", i);
        add_knob(knobs, step, time_key(step), fault != NULL ? KNOB_FAULT_TIME : KNOB_STORY_TIME,
                 "step", i);
    }
    return knobs;
}

static Showing try_value(Search *search, const Knob *knob, Duration value) {
    with_duration(knob->map, knob->key, MAX(value, 0));
    Showing showing = try_form(search, search->form->document);
    with_duration(knob->map, knob->key, knob->value);
    return showing;
}

// How far the value can go one way with the finding there at every point that is tried.
static Duration room(Search *search, const Knob *knob, int direction) {
    Duration good = 0, bad = 0;
    while (bad == 0 && good < AMPLE_WINDOW) {
        Duration next = MIN(good + CLAMP(good, 2, SECOND), AMPLE_WINDOW);
        *(try_value(search, knob, knob->value + direction * next) ? &good : &bad) = next;
    }
    while (bad - good > 1 + good / 50) {
        Duration middle = (good + bad) / 2;
        *(try_value(search, knob, knob->value + direction * middle) ? &good : &bad) = middle;
    }
    return good;
}

static bool centre(Search *search, Knob *knob, Duration below, Duration above) {
    Duration shift = MIN(ABS(above - below) / 2, AMPLE_WINDOW / 2 - MIN(below, above));
    for (; shift > (below + above) / 20 || (shift > 0 && MIN(below, above) < shift); shift /= 2) {
        Duration grain = shift >= 5 * MOMENT ? MOMENT : 1,
                 value = MAX(knob->value + (above > below ? shift : -shift), 0) / grain * grain;
        if (value != knob->value && try_value(search, knob, value) == SHOWS_FINDING) {
            with_duration(knob->map, knob->key, knob->value = value);
            return true;
        }
    }
    return false;
}

// The story's steps move only within a narrow window. Returns whether anything moved.
static bool move(Search *search, GArray *knobs, KnobSort sort) {
    bool has_moved = false;
    for (guint i = 0; i < knobs->len && search->events < EVENTS_TO_SPEND; i++) {
        Knob *knob = &g_array_index(knobs, Knob, i);
        if (knob->sort != sort)
            continue;
        Duration below = room(search, knob, -1), above = room(search, knob, 1);
        if (sort != KNOB_STORY_TIME || below + above < AMPLE_WINDOW / 2)
            has_moved |= centre(search, knob, below, above);
    }
    return has_moved;
}

static void measure(Search *search, const GArray *knobs) {
    Form *form = search->form;
    form->window = AMPLE_WINDOW;
    g_clear_pointer(&form->narrowest, g_free);
    for (guint i = 0; i < knobs->len; i++) {
        const Knob *knob = &g_array_index(knobs, Knob, i);
        Duration width = knob->sort == KNOB_LATENESS
                             ? AMPLE_WINDOW // the proxy is exact
                             : room(search, knob, -1) + room(search, knob, 1);
        if (width < form->window) {
            form->window = width;
            g_free(form->narrowest);
            form->narrowest = g_strdup(knob->label);
        }
    }
}

static void widen(Search *search, bool may_move) {
    Form *form = search->form;
    g_autoptr(GArray) knobs = knobs_of(form->document);
    measure(search, knobs);
    form->written_window = form->window;
    for (KnobSort sort = 0; may_move && sort < KNOB_SORTS; sort++)
        for (int pass = 0; pass < PASSES && move(search, knobs, sort);)
            pass++;
    measure(search, knobs);
    for (guint i = 0; i < knobs->len; i++) {
        const Knob *knob = &g_array_index(knobs, Knob, i);
        if (knob->value != knob->written)
            g_ptr_array_add(form->changes, g_strdup_printf("%s is %s, not %s", knob->label,
                                                           duration_text(knob->value).text,
                                                           duration_text(knob->written).text));
    }
}

static bool predict(Search *search, GError **error) {
    Form *form = search->form;
    g_auto(Director) director = {0};
    if (!director_load(&director, form->document, search->written->scenario->path, NULL,
                       search->venue, error) ||
        !case_check_playable(director.c, search->venue, error))
        return false;
    const Trial *trial = runner_try(search->runner, &(RunPlan){.c = director.c});
    for (size_t i = 0; i < trial->violation_count; i++) {
        const Violation *violation = &trial->violations[i];
        const Expectation *expectation = violation_expectation(director.c, violation);
        const char *name = violation_name(director.c, violation),
                   *why = expectation != NULL ? condition_why_unseen(expectation->condition) : NULL;
        if (g_ptr_array_find_with_equal_func(form->predicted, name, g_str_equal, NULL))
            continue;
        g_ptr_array_add(form->predicted, g_strdup(name));
        if (g_strcmp0(name, form->finding) != 0)
            continue;
        form->finding_time = violation->time;
        if (why != NULL)
            input_error(error, INPUT_ERROR_INVALID,
                        (Place){g_intern_string(director.scenario->path), expectation->line, 0},
                        "%s cannot be judged on a cluster: %s", name, why);
    }
    return *error == NULL;
}

// Where a list is wanted, one value or none may stand.
static void make_list(Doc *document, const char *key) {
    const Doc *given = doc_get(document, key);
    Doc *list = doc_new(DOC_LIST);
    for (guint i = 0; i < doc_length(given); i++)
        doc_append(list, doc_copy(doc_item(given, i)));
    doc_set(document, key, list);
}

Form *form_find(const Case *c, const Venue *venue, bool may_move, GError **error) {
    if (!case_check_playable(c, venue, error))
        return NULL;
    g_autoptr(Runner) runner = runner_new();
    g_autoptr(Form) form = g_new(Form, 1);
    *form = (Form){.document = doc_copy(c->document),
                   .predicted = g_ptr_array_new_with_free_func(g_free),
                   .changes = g_ptr_array_new_with_free_func(g_free)};
    make_list(form->document, "steps");
    make_list(form->document, "schedule");
    Search search = {form, c, venue, runner, "", 0, 0};
    Hits hits = {{.offered = note_hit}, &c->schedule, {0}};
    choose_finding(&search, &hits);
    if (!retell_schedule(&search, &hits, error) || !replace_pauses(&search, error))
        return NULL;
    if (form->finding != NULL)
        widen(&search, may_move);
    return predict(&search, error) ? g_steal_pointer(&form) : NULL;
}

void form_free(Form *form) {
    doc_free(form->document);
    g_free(form->finding);
    g_free(form->narrowest);
    g_ptr_array_unref(form->predicted);
    g_ptr_array_unref(form->changes);
    g_free(form);
}

#include "reports/issue.h"

#include "lang/script_keys.h"
#include "reports/explain.h"
#include "reports/format/clock.h"
#include "reports/format/escape.h"
#include "reports/phrase.h"

#define MARKDOWN(out, form, ...) ESCAPE_FILL((out), ESCAPE_MARKDOWN, (form), __VA_ARGS__)

enum { MOST_STEPS = 30 };

// That of the deciding read, or else of the violation, or else of the last request that bears on
// it.
static const char *function_of(const Issue *issue) {
    const char *function = issue->violation->function, *last = "";
    for (guint i = 0; i < issue->explanation->lines->len; i++) {
        const ExplanationLine *line = explanation_line(issue->explanation, i);
        if (*line->function == '\0')
            continue;
        last = line->function;
        if (line->type == LINE_READ ||
            (line->type == LINE_STALE_READ && *issue->explanation->stale_kind != '\0'))
            function = line->function;
    }
    return *function != '\0' ? function : last;
}

static void append_what_happened(GString *out, const Issue *issue) {
    const char *function = function_of(issue);
    MARKDOWN(out, "**What happened**:\n\nAt {}: {}.", time_label(issue->violation->time).text,
             issue->violation->message);
    if (*function != '\0')
        MARKDOWN(out, " The upstream function is **{}**.", function);
    if (*issue->violation->function != '\0' && !g_str_equal(function, issue->violation->function))
        MARKDOWN(out, " That made the deciding read; {} made the request that broke the check.",
                 issue->violation->function);
    g_autoptr(GString) diagram = g_string_new(NULL);
    explanation_append_mermaid(diagram, issue->explanation);
    escape_code_block(g_string_append(out, "\n\n"), "mermaid", diagram->str);
    explanation_append_markdown(g_string_append_c(out, '\n'), issue->explanation);
}

static void append_expected(GString *out, const Issue *issue) {
    const size_t check = FIND_ROW(issue->violation->check, check_info, CHECK_COUNT);
    g_string_append(out, "\n**What you expected to happen**:\n\n");
    if (check < CHECK_COUNT)
        MARKDOWN(out, "That this never happens ({}): {}\n", check_info[check].name,
                 check_info[check].meaning);
    else
        MARKDOWN(out, "That the expectation {} of the scenario below holds.\n",
                 issue->violation->check);
}

static void append_steps(GString *out, const Issue *issue) {
    g_string_append(out, "\n**How to reproduce it (as minimally and precisely as possible)**:\n\n");
    guint count = 0;
    Trace trace;
    trace_init(&trace, issue->run);
    for (guint i = 0; i < issue->run->events->len; i++) {
        const RecordedEvent *event = &g_array_index(issue->run->events, RecordedEvent, i);
        if (event->time > issue->violation->time ||
            (event->type != EVENT_STEP && event->type != EVENT_DEVIATION) || ++count > MOST_STEPS)
            continue;
        g_autofree char *sentence = sentence_of_event(&trace, i + 1);
        g_string_append_printf(out, "%u. ", count);
        MARKDOWN(out, "At {}, {}.\n", time_label(event->time).text, sentence);
    }
    trace_clear(&trace);
    if (count > MOST_STEPS)
        g_string_append_printf(out, "\nThe scenario has %u more.\n", count - MOST_STEPS);
    g_string_append(
        out, "\nTo replay it, save this as `bug.yaml` and run `scalerace explain bug.yaml`.\n\n");
    escape_code_block(out, "yaml", issue->scenario);
}

static void append_versions(GString *out, const Variants *variants) {
    static const char *const words[] = {
        [VARIANT_AFFECTED] = "**yes**",
        [VARIANT_CURED] = "no",
        [VARIANT_OTHERWISE_BROKEN] = "no, but these steps break something else",
        [VARIANT_UNTESTED] = "unknown: a step or fault does not find its moment"};
    MARKDOWN(out, "| Version of {} | Affected |\n|---|---|\n",
             component_names[variants->component]);
    for (guint i = 0; i < variants->versions->len; i++) {
        const Variant *version = &g_array_index(variants->versions, Variant, i);
        // The others are this project's proposals, and no versions of upstream's.
        if (g_str_equal(profile_info[version->profile].name, "hardened"))
            continue;
        MARKDOWN(out, "| {} | ", profile_info[version->profile].name);
        g_string_append_printf(out, "%s |\n", words[version->result]);
    }
}

static guint append_remedies(GString *out, const Variants *variants, VariantResult result,
                             const char *heading) {
    guint count = 0;
    for (guint i = 0; i < variants->remedies->len; i++) {
        const Variant *remedy = &g_array_index(variants->remedies, Variant, i);
        if (remedy->result != result)
            continue;
        if (count++ == 0)
            g_string_append_printf(out, "\n%s\n\n", heading);
        MARKDOWN(out, "- **{}**", remedy->setting);
        if (remedy->which != SWITCH_COUNT) {
            const SwitchInfo *info = &switch_info[remedy->which];
            MARKDOWN(out, ": {}", info->meaning);
            if (info->source != NULL)
                g_string_append_printf(out, " <%s>", info->source);
        }
        g_string_append_c(out, '\n');
        const char *script =
            remedy->which != SWITCH_COUNT ? switch_script_text(remedy->which) : NULL;
        if (script != NULL && result == VARIANT_CURED)
            escape_code_block(g_string_append_c(out, '\n'), "lua", script);
    }
    return count;
}

void issue_append(GString *out, const Issue *issue) {
    g_string_append(
        out, "**How to categorize this issue?**\n\n/area robustness\n/kind bug\n/priority 3\n\n");
    append_what_happened(out, issue);
    append_expected(out, issue);
    append_steps(out, issue);
    g_string_append(out, "\n**Anything else we need to know?**:\n\n");
    append_versions(out, issue->variants);
    if (append_remedies(
            out, issue->variants, VARIANT_CURED,
            "With any one of these changes, the same steps violate nothing new, and not this:") ==
            0 &&
        append_remedies(out, issue->variants, VARIANT_UNTESTED,
                        "Each of these changes keeps a step or fault from finding its moment, "
                        "which is no proof of a fix:") == 0)
        g_string_append(out, "\nNo single switch or script of scalerace's cures it.\n");
    MARKDOWN(out,
             "\n**Environment**:\n\n- Kubernetes version (use `kubectl version`): simulated\n"
             "- Cloud provider or hardware configuration: simulated\n"
             "- Others: scalerace {}, {}. This comes from a model of the controllers, not from a "
             "cluster.\n",
             issue->run->version, issue->run->profiles);
}

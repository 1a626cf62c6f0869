#include "reports/html/comparisons.h"

#include <inttypes.h>

#include "reports/compare.h"

const ComparedCause *comparison_searched_regression(const ComparisonRecord *comparison) {
    const ComparedCause *found = NULL;
    for (guint i = 0; i < comparison->causes->len; i++) {
        const ComparedCause *cause = comparison_cause(comparison, i);
        if (!fate_is_regression(cause->fate))
            continue;
        if (cause->plain[WITH])
            return NULL;
        if (found == NULL && *cause->shrunk != '\0')
            found = cause;
    }
    return found;
}

static void append_sightings(GString *out, const ComparisonRecord *comparison,
                             const ComparedCause *cause, Side side) {
    g_string_append(out, "<td>");
    if (cause->plain[side])
        g_string_append(out, "the case's own run");
    else if (comparison->searched > 0)
        g_string_append_printf(out, "%" PRId64 " of %" PRId64 " schedules", cause->runs[side],
                               comparison->searched);
    else
        g_string_append(out, "not in the case's own run");
}

static void append_two_causes(GString *out, const ComparisonRecord *comparison,
                              const ComparedCause *gained) {
    for (guint i = 0; i < comparison->causes->len; i++) {
        const ComparedCause *lost = comparison_cause(comparison, i);
        if (lost->fate != FATE_FIXED || !g_str_equal(lost->check, gained->check))
            continue;
        HTML(out,
             "<p><b>{}</b> is both fixed and {}, because it has two causes. The new policy ends "
             "<code>{}</code>, and brings about <code>{}</code>.</p>",
             gained->check, fate_words[gained->fate], lost->cause, gained->cause);
        return;
    }
}

static void append_causes(GString *out, const ComparisonRecord *comparison) {
    if (comparison->searched > 0)
        g_string_append_printf(
            out, "<p class=note>Searched: %" PRId64 " schedules under each policy.</p>",
            comparison->searched);
    else
        g_string_append(
            out, "<p class=note>Only the case's own run was compared, without a search.</p>");
    if (comparison->causes->len == 0)
        return;
    g_string_append(out, "<div class=scroll><table class=causes><tr><th>Fate<th>Cause<th>Under the "
                         "base<th>Under the new policy\n");
    for (guint i = 0; i < comparison->causes->len; i++) {
        const ComparedCause *cause = comparison_cause(comparison, i);
        HTML(out, "<tr class={}><td>{}<td>{}",
             fate_is_regression(cause->fate) ? "violation" : "action", fate_words[cause->fate],
             cause->cause);
        append_sightings(out, comparison, cause, BASE);
        append_sightings(out, comparison, cause, WITH);
    }
    g_string_append(out, "</table></div>\n");
    for (guint i = 0; i < comparison->causes->len; i++)
        if (fate_is_regression(comparison_cause(comparison, i)->fate))
            append_two_causes(out, comparison, comparison_cause(comparison, i));
}

void comparisons_add_entry(HtmlPage *page, const Latest *latest, const ComparisonRecord *comparison,
                           const ComparedCause *drawn, const ShownRuns *shown) {
    const RunRecord *with = comparison->runs[WITH];
    g_autofree char *gist = comparison_gist(comparison);
    g_autofree char *from = comparison_side_label(comparison, BASE),
                    *to = comparison_side_label(comparison, WITH);
    g_autofree char *profiles = g_strjoin(" -> ", from, to, NULL);
    g_autoptr(GString) badges = g_string_new(NULL), body = g_string_new(NULL);
    HTML(badges, "<span class=note>{}</span>", gist);
    GString *out = page_add_entry(page, &(EntryHead){.section = SECTION_COMPARISONS,
                                                     .invocation = latest->compared_by,
                                                     .status = shift_words[comparison->shift],
                                                     .attention = shift_fails(comparison->shift),
                                                     .path = with->path,
                                                     .scenario = with->scenario,
                                                     .case_name = comparison->cases,
                                                     .profiles = profiles,
                                                     .description = with->description,
                                                     .badges = badges->str});
    append_causes(out, comparison);
    if (drawn != NULL)
        HTML(out, "<h3>The schedule that shows {}, under both policies</h3>", drawn->cause);
    entry_append_story(out, shown);
    comparison_append_body(body, comparison, false, &no_colour);
    HTML(out, "<h3>In full</h3><pre>{}</pre>\n", body->str);
    if (drawn != NULL)
        HTML(out, "<details><summary>Scenario</summary><pre>{}</pre></details>\n", drawn->shrunk);
}

void comparisons_add_totals(HtmlPage *page, const Latest *latest) {
    if (latest->comparisons->len == 0)
        return;
    page_count_more(page, SECTION_COMPARISONS,
                    latest->comparisons->len - page_count(page, SECTION_COMPARISONS));
    GString *out = g_string_append(page_footer(page, SECTION_COMPARISONS), "<p>");
    comparisons_append_totals(out, latest->comparisons);
    HTML(out, ".</p><pre class=command>{}</pre>\n", latest->compared_by->command_line);
}

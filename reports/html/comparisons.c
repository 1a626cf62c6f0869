#include "reports/html/comparisons.h"

#include "reports/compare.h"
#include "reports/html/entry.h"
#include "reports/html/svg.h"

static void append_comparison(GString *out, const ReportedRun *run, bool open) {
    const ComparisonRecord *comparison = run->comparison;
    g_autofree char *gist = comparison_gist(comparison);
    g_autoptr(GString) body = g_string_new(NULL);
    comparison_append_body(body, comparison, false, &no_colour);
    g_string_append_printf(out, "<details id=comparison-%" G_GINT64_FORMAT " class='entry%s'%s>",
                           comparison->id, comparison->shift == SHIFT_REGRESSED ? " attention" : "",
                           open ? " open" : "");
    HTML(out,
         "<summary><span class=status>{}</span> <span class=name><b>{}</b> {}</span> "
         "<span class=profiles>{} &rarr; {}</span> <span class=note>{}</span></summary>\n"
         "<div class=body><p class=description>{}</p><pre>{}</pre>\n",
         shift_words[comparison->shift], run->record->scenario, comparison->cases,
         comparison->runs[BASE]->profiles, comparison->runs[WITH]->profiles, gist,
         run->record->description, body->str);
    svg_append_figure(out, run->picture);
    g_string_append(out, "</div></details>\n");
}

void comparisons_append_html(GString *out, const Report *report) {
    HTML(out, "<pre class=command>{}</pre>\n<p>", report->compared_by);
    comparisons_append_totals(out, report->comparisons);
    g_string_append(out, ".</p>\n");
    for (guint i = 0; i < report->differing->len; i++)
        append_comparison(out, report->differing->pdata[i], i == 0);
}

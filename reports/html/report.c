#include "reports/html/report.h"

#include "reports/compare.h"
#include "reports/html/comparisons.h"
#include "reports/html/entry.h"

enum { MOST_OPEN_ENTRIES = 5 };

// The build turns each file into a list of bytes.
static const unsigned char style_sheet[] = {
#include "reports/html/report.css.inc"
    0};
static const unsigned char script[] = {
#include "reports/html/report.js.inc"
    0};

static guint count_needing_attention(const GPtrArray *runs) {
    guint count = 0;
    for (guint i = 0; i < runs->len; i++)
        count += entry_needs_attention(runs->pdata[i]);
    return count;
}

// Those that need attention come first, and the first few of them are open.
static void append_entries(GString *out, const GPtrArray *runs) {
    guint written = 0;
    for (guint i = 0; i < runs->len; i++)
        if (entry_needs_attention(runs->pdata[i]))
            entry_append(out, runs->pdata[i], written++ < MOST_OPEN_ENTRIES);
    for (guint i = 0; i < runs->len; i++)
        if (!entry_needs_attention(runs->pdata[i]))
            entry_append(out, runs->pdata[i], runs->len == 1);
}

// A part of the page, and its tile at the top.
typedef struct {
    guint total;
    guint needing_attention;
} Tally;

typedef struct {
    const char *id, *title;
    const char *attention;                             // the word for those that need it
    bool (*tally)(const Report *report, Tally *tally); // false leaves the section out
    void (*append)(GString *out, const Report *report);
} Section;

static bool tally_cases(const Report *report, Tally *tally) {
    *tally = (Tally){report->cases->len, count_needing_attention(report->cases)};
    return tally->total > 0;
}

static void append_cases(GString *out, const Report *report) {
    append_entries(out, report->cases);
}

static bool tally_findings(const Report *report, Tally *tally) {
    *tally = (Tally){report->findings->len, count_needing_attention(report->findings)};
    return report->searches->len > 0;
}

static void append_findings(GString *out, const Report *report) {
    append_entries(out, report->findings);
    g_string_append(out, "<h3>What was searched</h3><div class=scroll><table>"
                         "<tr><th>Scenario<th>Policy<th>Findings<th>Coverage\n");
    for (guint i = 0; i < report->searches->len; i++) {
        const SearchRecord *search = report->searches->pdata[i];
        HTML(out, "<tr><td><b>{}</b> {}<td>{}", search->scenario, search->case_name,
             search->profiles);
        g_string_append_printf(out, "<td>%u", search->findings->len);
        HTML(out, "<td>{}\n", search->coverage);
    }
    g_string_append(out, "</table></div>\n");
}

static bool tally_comparisons(const Report *report, Tally *tally) {
    *tally =
        (Tally){report->comparisons->len, comparisons_count(report->comparisons, SHIFT_REGRESSED)};
    return tally->total > 0;
}

// Another kind of stored result needs a member of Report and a row here.
static const Section sections[] = {
    {"cases", "Cases", "failed", tally_cases, append_cases},
    {"findings", "Findings", "new", tally_findings, append_findings},
    {"comparisons", "Comparisons", "regressed", tally_comparisons, comparisons_append_html},
};

// The policy lets the page run its own script and nothing else, and load nothing.
static void append_head(GString *out) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize length = sizeof digest;
    g_checksum_update(checksum, script, sizeof script - 1);
    g_checksum_get_digest(checksum, digest, &length);
    g_autofree char *hash = g_base64_encode(digest, length);
    g_string_append_printf(out,
                           "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
                           "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
                           "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
                           "style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n"
                           "<title>scalerace report</title>\n<style>%s</style>\n",
                           hash, (const char *)style_sheet);
}

static void append_header(GString *out, const Report *report) {
    HTML(out, "<header><h1>scalerace report</h1><p class=note>The latest results in {}</p><nav>",
         report->source);
    for (const Section *section = sections; section < sections + COUNT_OF(sections); section++) {
        Tally tally;
        if (section->tally(report, &tally))
            g_string_append_printf(
                out, "<a href=#%s class='tile%s'>%s <b>%u</b> <span>%u %s</span></a>", section->id,
                tally.needing_attention > 0 ? " attention" : "", section->title, tally.total,
                tally.needing_attention, section->attention);
    }
    g_string_append(out, "</nav><input id=filter type=search aria-label=Filter "
                         "placeholder='Filter by name, policy, check or status'>");
    if (report->no_pictures != NULL)
        HTML(out, "<p class=note>There are no timelines: {}</p>", report->no_pictures);
    g_string_append(out, "</header>\n");
}

GString *report_html(const Report *report) {
    GString *out = g_string_new(NULL);
    append_head(out);
    append_header(out, report);
    for (const Section *section = sections; section < sections + COUNT_OF(sections); section++) {
        Tally tally;
        if (!section->tally(report, &tally))
            continue;
        HTML(out, "<section id={}><h2>{}</h2>\n", section->id, section->title);
        section->append(out, report);
        g_string_append(out, "</section>\n");
    }
    g_string_append_printf(out, "<script>%s</script>\n</html>\n", (const char *)script);
    return out;
}

// A comment for a pull request: a table, and the details folded away.
#include "reports/compare.h"
#include "reports/format/escape.h"

// GitHub takes 65,536 characters.
enum { MOST_TABLE_BYTES = 30000, MOST_BYTES = 60000 };

// Of the gravest cause, or else of the parting.
static Culprits main_culprits(const ComparisonRecord *comparison) {
    bool by_cause =
        comparison->causes->len > 0 && *comparison_cause(comparison, 0)->culprits.names != '\0';
    return by_cause ? comparison_cause(comparison, 0)->culprits : comparison->culprits;
}

static void append_table_row(GString *out, const ComparisonRecord *comparison, bool bisected) {
    g_autofree char *title = comparison_title(comparison);
    g_autofree char *gist = comparison_gist(comparison);
    g_autofree char *culprits = culprits_describe(main_culprits(comparison));
    ESCAPE_FILL(out, ESCAPE_MARKDOWN,
                shift_fails(comparison->shift) ? "| **{}** | {} | {} |" : "| {} | {} | {} |",
                shift_words[comparison->shift], title, gist);
    if (bisected)
        ESCAPE_FILL(out, ESCAPE_MARKDOWN, " {} |", culprits);
    g_string_append_c(out, '\n');
}

static void append_details(GString *out, const ComparisonRecord *comparison) {
    g_autofree char *title = comparison_title(comparison);
    g_autoptr(GString) text = g_string_new(NULL);
    comparison_append_text(text, comparison, false, &no_colour);
    ESCAPE_FILL(out, ESCAPE_XML, "\n<details><summary>{}: {}</summary>\n\n",
                shift_words[comparison->shift], title);
    escape_code_block(out, "text", text->str);
    g_string_append(out, "\n</details>\n");
}

void comparisons_append_markdown(GString *out, const GPtrArray *comparisons) {
    g_autoptr(GPtrArray) shown = comparisons_that_differ(comparisons);
    bool bisected = false;
    for (guint i = 0; i < shown->len; i++)
        bisected |= *main_culprits(shown->pdata[i]).names != '\0';
    if (shown->len > 0)
        g_string_append(
            out, bisected ? "\n| Verdict | Scenario | What differs | Due to |\n|---|---|---|---|\n"
                          : "\n| Verdict | Scenario | What differs |\n|---|---|---|\n");
    guint rows = 0, detailed = 0;
    for (; rows < shown->len && out->len < MOST_TABLE_BYTES; rows++)
        append_table_row(out, shown->pdata[rows], bisected);
    for (; detailed < rows; detailed++) {
        size_t length = out->len;
        append_details(out, shown->pdata[detailed]);
        if (out->len > MOST_BYTES) {
            g_string_truncate(out, length);
            break;
        }
    }
    if (detailed < shown->len)
        g_string_append_printf(out, "\nThe details of %u more do not fit in a comment.\n",
                               shown->len - detailed);
}

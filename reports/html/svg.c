#include "reports/html/svg.h"

// Each match gives way to its first group, if it has one. A label's text cannot imitate the markup,
// since `<` is escaped there, and is matched whole, so that it keeps its spaces and quotes.
static const char needless[] =
    "(?|(<text[^>]*>[^<]*</text>)"
    "|<g [^>]*>\\s*<g [^>]*>\\s*(<polygon [^>]*>)\\s*</g>\\s*</g>)"
    "|<\\?xml[^>]*>|<(title|desc|defs)>.*?</\\2>"
    "|<g [^>]*>\\s*</g>"
    "|\\s+(?:id|xmlns\\S*|font-family|stroke-line(?:cap|join))=\"[^\"]*\""
    "|\\s+text-anchor=\"start\"|\\s+stroke=\"none\"(?= fill)"
    "|(?<=>)\\s+";

void svg_append_figure(GString *out, GBytes *svg) {
    if (svg == NULL)
        return;
    g_autoptr(GRegex) pattern =
        g_regex_new(needless, G_REGEX_DOTALL | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    gsize length = 0;
    const char *text = g_bytes_get_data(svg, &length);
    g_autofree char *slim = g_regex_replace(pattern, text, (gssize)length, 0, "\\1", 0, NULL);
    g_string_append_printf(out, "<figure class=scroll>%s</figure>\n", slim);
}

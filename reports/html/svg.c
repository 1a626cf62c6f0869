#include "reports/html/svg.h"

// Every part is anchored in markup, which a label's text cannot imitate: there `<` is escaped. A
// text is matched first and put back, so that it keeps its spaces and quotes.
static const char needless[] = "(<text[^>]*>[^<]*</text>)"
                               "|<\\?xml[^>]*>|<(title|desc|defs)>.*?</\\2>"
                               "|<g [^>]*>\\s*</g>\\s*"
                               "| (?:id|xmlns\\S*|font-family|stroke-line(?:cap|join))=\"[^\"]*\""
                               "| text-anchor=\"start\"| stroke=\"none\"(?= fill)"
                               "|(?<=>)\\s+";

void svg_append_inline(GString *out, GBytes *svg) {
    static GRegex *pattern;
    if (pattern == NULL)
        pattern = g_regex_new(needless, G_REGEX_DOTALL | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    gsize length = 0;
    const char *text = g_bytes_get_data(svg, &length);
    g_autofree char *slim = g_regex_replace(pattern, text, (gssize)length, 0, "\\1", 0, NULL);
    g_string_append(out, slim);
}

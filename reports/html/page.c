#include "reports/html/page.h"

#include <string.h>

#include "reports/format/wording.h"
#include "reports/html/timeline_data.h"

enum { MOST_OPEN_ENTRIES = 5 };

// The build turns each file into a list of bytes.
static const unsigned char style_sheet[] = {
#include "reports/html/report.css.inc"
    0};
static const unsigned char script[] = {
#include "reports/html/timeline.js.inc"
// That defines what this uses.
#include "reports/html/report.js.inc"
    0};

static const struct {
    const char *id, *title, *attention;
} sections[SECTION_COUNT] = {
#define X(identifier, ...) {__VA_ARGS__},
    SECTIONS(X)
#undef X
};

typedef struct {
    char *id;
    bool attention;
    GString *markup;
} Entry;

struct HtmlPage {
    const char *source;
    GArray *entries[SECTION_COUNT];
    GString *footers[SECTION_COUNT];
    guint more[SECTION_COUNT];
    GHashTable *ids;
    const Invocation *newest;
};

static void clear_entry(gpointer entry) {
    g_free(((Entry *)entry)->id);
    g_string_free(((Entry *)entry)->markup, TRUE);
}

HtmlPage *page_new(const char *source) {
    HtmlPage *page = g_new(HtmlPage, 1);
    *page = (HtmlPage){.source = source, .ids = g_hash_table_new(g_str_hash, g_str_equal)};
    for (Section section = 0; section < SECTION_COUNT; section++) {
        page->entries[section] = g_array_new(FALSE, FALSE, sizeof(Entry));
        g_array_set_clear_func(page->entries[section], clear_entry);
        page->footers[section] = g_string_new(NULL);
    }
    return page;
}

void page_free(HtmlPage *page) {
    g_hash_table_unref(page->ids);
    for (Section section = 0; section < SECTION_COUNT; section++) {
        g_array_unref(page->entries[section]);
        g_string_free(page->footers[section], TRUE);
    }
    g_free(page);
}

static const char *or_empty(const char *text) {
    return text != NULL ? text : "";
}

// As in cases/race/before@mcm=v0.61.2, so that a link outlasts the database. Namesakes add their
// path, and then a number.
static char *id_of(const HtmlPage *page, const EntryHead *head) {
    g_autofree char *title = case_title(head->scenario, or_empty(head->case_name));
    g_autofree char *name =
        g_strconcat(sections[head->section].id, "/", title, head->subject != NULL ? "/" : "",
                    or_empty(head->subject), "@", head->profiles, NULL);
    for (guint attempt = 0;; attempt++) {
        g_autofree char *whole = attempt == 0   ? g_strdup(name)
                                 : attempt == 1 ? g_strconcat(name, "@", head->path, NULL)
                                                : g_strdup_printf("%s@%u", name, attempt);
        g_autofree char *id = g_uri_escape_string(g_strdelimit(whole, " ", '_'), "/@=+,", FALSE);
        if (!g_hash_table_contains(page->ids, id))
            return g_steal_pointer(&id);
    }
}

static void append_date(GString *out, const Invocation *invocation) {
    g_autofree char *date = g_strndup(invocation->started_at, strlen("2027-01-31T12:00"));
    HTML(out, "<time>{} UTC</time>, by scalerace {}", g_strdelimit(date, "T", ' '),
         invocation->version);
}

GString *page_add_entry(HtmlPage *page, const EntryHead *head) {
    static const char *const standings[] = {"", "its file is gone", "its file no longer loads"};
    const bool current = head->standing == STANDING_CURRENT;
    const Entry entry = {id_of(page, head), head->attention && current, g_string_new(NULL)};
    g_hash_table_add(page->ids, entry.id);
    g_array_append_val(page->entries[current ? head->section : SECTION_OUTDATED], entry);
    if (page->newest == NULL || strcmp(head->invocation->started_at, page->newest->started_at) > 0)
        page->newest = head->invocation;
    GString *out = entry.markup;
    g_autofree char *day = g_strndup(head->invocation->started_at, strlen("2027-01-31"));
    HTML(out,
         "<summary><span class=date>{}</span> <span class=status>{}</span> <span "
         "class=name><b>{}</b> {}</span> "
         "<span class=profiles>{}</span> ",
         day, head->status, head->scenario, or_empty(head->case_name), or_empty(head->profiles));
    g_string_append(out, or_empty(head->badges));
    HTML(out,
         " <span class=note>{}</span></summary>\n<div class=body><p class=description>{}</p>\n"
         "<p class='note origin'><a href=\"#{}\">Link</a> <span class=path>{}</span> ",
         standings[head->standing], or_empty(head->description), entry.id, head->path);
    append_date(out, head->invocation);
    return g_string_append(out, "</p>\n");
}

GString *page_footer(HtmlPage *page, Section section) {
    return page->footers[section];
}

void page_count_more(HtmlPage *page, Section section, guint count) {
    page->more[section] += count;
}

guint page_count(const HtmlPage *page, Section section) {
    return page->entries[section]->len + page->more[section];
}

static bool is_shown(const HtmlPage *page, Section section) {
    return page_count(page, section) > 0 || page->footers[section]->len > 0;
}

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

static void append_tile(GString *out, const HtmlPage *page, Section section) {
    const GArray *entries = page->entries[section];
    guint marked = 0;
    for (guint i = 0; i < entries->len; i++)
        marked += g_array_index(entries, Entry, i).attention;
    g_string_append_printf(
        out, "<a href=#%s class='tile%s'>%s <b>%u</b> <span>%u %s</span></a>", sections[section].id,
        marked > 0 ? " attention" : "", sections[section].title, page_count(page, section),
        section == SECTION_OUTDATED ? entries->len : marked, sections[section].attention);
}

static void append_header(GString *out, const HtmlPage *page) {
    HTML(out, "<header><h1>scalerace report</h1><p class=note>The latest results in {}",
         page->source);
    if (page->newest != NULL)
        append_date(g_string_append(out, "; the newest is of "), page->newest);
    g_string_append(out, "</p><nav>");
    for (Section section = 0; section < SECTION_COUNT; section++)
        if (is_shown(page, section))
            append_tile(out, page, section);
    g_string_append(out, "</nav><input id=filter type=search aria-label=Filter "
                         "placeholder='Filter by name, description, policy, check or status'>"
                         "<p id=matches class=note role=status></p></header>\n");
}

static void append_entries(GString *out, const GArray *entries, bool attention) {
    for (guint i = 0, written = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        if (entry->attention != attention)
            continue;
        const bool open = attention ? written++ < MOST_OPEN_ENTRIES : entries->len == 1;
        g_string_append_printf(out, "<details id=\"%s\" class='entry%s'%s>%s</div></details>\n",
                               entry->id, attention ? " attention" : "", open ? " open" : "",
                               entry->markup->str);
    }
}

GString *page_html(const HtmlPage *page) {
    GString *out = g_string_new(NULL);
    append_head(out);
    timeline_data_append_states(out);
    append_header(out, page);
    for (Section section = 0; section < SECTION_COUNT; section++) {
        if (!is_shown(page, section))
            continue;
        HTML(out, "<section id={}><h2>{}</h2>\n", sections[section].id, sections[section].title);
        append_entries(out, page->entries[section], true);
        append_entries(out, page->entries[section], false);
        g_string_append_printf(out, "<footer>%s</footer></section>\n", page->footers[section]->str);
    }
    g_string_append_printf(out, "<script>%s</script>\n</html>\n", (const char *)script);
    return out;
}

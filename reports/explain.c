#include "reports/explain.h"

#include "reports/format/clock.h"
#include "reports/format/escape.h"

enum { MERMAID_WRAP_COLUMNS = 44 };

static const char *colour_of(const Palette *palette, LineType type) {
    if (type == LINE_VIOLATION)
        return palette->bad;
    return type == LINE_STEP || type == LINE_ACTION ? "" : palette->warning;
}

void explanation_append_text(GString *out, const Palette *palette, const char *indent,
                             const Explanation *explanation) {
    int time_width = 0, actor_width = 0;
    for (guint i = 0; i < explanation->lines->len; i++) {
        time_width =
            MAX(time_width,
                (int)strlen(
                    clock_text(explanation->origin, explanation_line(explanation, i)->time).text));
        actor_width = MAX(actor_width, (int)strlen(explanation_line(explanation, i)->actor));
    }
    if (explanation->traced_from > 0)
        g_string_append_printf(
            out, "%s(The run is long, so requests are traced only from %s on.)\n", indent,
            clock_text(explanation->origin, explanation->traced_from).text);
    for (guint i = 0; i < explanation->lines->len; i++) {
        const ExplanationLine *line = explanation_line(explanation, i);
        g_autofree char *actor = escape_text(ESCAPE_TERMINAL, line->actor);
        g_string_append_printf(out, "%s%*s  %-*s  %s", indent, time_width,
                               clock_text(explanation->origin, line->time).text, actor_width, actor,
                               colour_of(palette, line->type));
        if (line->type == LINE_VIOLATION)
            ESCAPE_FILL(out, ESCAPE_TERMINAL, "{} is violated: ", explanation->check);
        escape_append(out, ESCAPE_TERMINAL, line->phrase);
        g_string_append(out, palette->reset);
        if (*line->function != '\0') {
            ESCAPE_FILL(g_string_append(out, palette->faint), ESCAPE_TERMINAL, "  [{}]",
                        line->function);
            g_string_append(out, palette->reset);
        }
        g_string_append_c(out, '\n');
        if (line->type != LINE_STALE_READ)
            continue;
        g_autofree char *margin =
            g_strdup_printf("%s%*s", indent, time_width + actor_width + 6, "");
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "{}saw:  {}\n{}true: {}\n", margin, line->saw, margin,
                    line->truth);
    }
}

void explanation_append_markdown(GString *out, const Explanation *explanation) {
    g_string_append(out, "| Time | Who | What | Upstream function |\n|--:|---|---|---|\n");
    for (guint i = 0; i < explanation->lines->len; i++) {
        const ExplanationLine *line = explanation_line(explanation, i);
        g_string_append_printf(out, "| %s ", clock_text(explanation->origin, line->time).text);
        ESCAPE_FILL(out, ESCAPE_MARKDOWN, "| {} | ", line->actor);
        if (line->type == LINE_VIOLATION)
            ESCAPE_FILL(out, ESCAPE_MARKDOWN, "**{} is violated:** {}", explanation->check,
                        line->phrase);
        else if (line->type == LINE_STALE_READ)
            ESCAPE_FILL(out, ESCAPE_MARKDOWN, "**{}**<br>saw: {}<br>true: {}", line->phrase,
                        line->saw, line->truth);
        else
            ESCAPE_FILL(out, ESCAPE_MARKDOWN,
                        line->type == LINE_DEVIATION ? "*{}*"
                        : line->type >= LINE_READ    ? "**{}**"
                                                     : "{}",
                        line->phrase);
        ESCAPE_FILL(out, ESCAPE_MARKDOWN, " | {} |\n", line->function);
    }
}

// Mermaid gives meaning to most punctuation, and takes #NUMBER; for any character.
static void append_mermaid_text(GString *out, const char *text) {
    g_autofree char *plain = escape_text(ESCAPE_TERMINAL, text);
    size_t column = 0;
    for (const char *at = plain; *at != '\0'; at++, column++) {
        if (*at == ' ' && column + strcspn(at + 1, " ") >= MERMAID_WRAP_COLUMNS) {
            g_string_append(out, "<br/>");
            column = 0;
        } else if (g_ascii_ispunct(*at) && strchr(".,:-=()/'", *at) == NULL) {
            g_string_append_printf(out, "#%d;", *at);
        } else {
            g_string_append_c(out, *at);
        }
    }
}

// Participants are numbered, since a name could be one of Mermaid's keywords.
static guint participant(GPtrArray *names, const char *name) {
    guint index = names->len;
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, &index))
        g_ptr_array_add(names, (gpointer)name);
    return index;
}

static void append_mermaid_line(GString *out, GPtrArray *names, const Explanation *explanation,
                                const ExplanationLine *line) {
    guint actor = *line->actor != '\0' ? participant(names, line->actor) : 0;
    bool befalls_actor = line->type == LINE_STEP && g_str_equal(line->name, line->actor);
    g_autoptr(GString) text = g_string_new(clock_text(explanation->origin, line->time).text);
    if (line->type == LINE_VIOLATION)
        g_string_append_printf(text, " %s is violated:", explanation->check);
    g_string_append_printf(text, " %s", line->phrase);
    if (*line->function != '\0')
        g_string_append_printf(text, " (%s)", line->function);
    if (line->type == LINE_VIOLATION)
        g_string_append_printf(out, "    Note over p0,p%u: ", names->len - 1);
    else if (line->type == LINE_STALE_READ || line->type == LINE_READ)
        g_string_append_printf(out, "    p0--xp%u: ", actor);
    else if (line->type == LINE_DEVIATION || befalls_actor || actor == 0)
        g_string_append_printf(out, "    Note over p%u: ", actor);
    else
        g_string_append_printf(out, "    p%u->>p0: ", actor);
    append_mermaid_text(out, text->str);
    if (line->type == LINE_STALE_READ) {
        g_string_append_printf(out, "\n    Note over p%u: saw ", actor);
        append_mermaid_text(out, line->saw);
        append_mermaid_text(g_string_append(out, "<br/>true "), line->truth);
    }
    g_string_append_c(out, '\n');
}

void explanation_append_mermaid(GString *out, const Explanation *explanation) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GString) body = g_string_new(NULL);
    participant(names, "cluster");
    for (guint i = 0; i < explanation->lines->len; i++)
        append_mermaid_line(body, names, explanation, explanation_line(explanation, i));
    g_string_append(out, "sequenceDiagram\n");
    for (guint i = 0; i < names->len; i++) {
        g_string_append_printf(out, "    participant p%u as ", i);
        append_mermaid_text(out, names->pdata[i]);
        g_string_append_c(out, '\n');
    }
    g_string_append(out, body->str);
}

void explanation_write_json(Json *json, const char *key, const Explanation *explanation) {
    json_open_array(json, key);
    for (guint i = 0; i < explanation->lines->len; i++) {
        const ExplanationLine *line = explanation_line(explanation, i);
        json_open_object(json, NULL);
        json_integer(json, "time_ms", line->time);
        json_string(json, "type", line_type_words[line->type]);
        json_string(json, "actor", line->actor);
        json_string(json, "text", line->phrase);
        json_string(json, "function", line->function);
        if (line->type == LINE_STALE_READ) {
            json_string(json, "saw", line->saw);
            json_string(json, "true", line->truth);
        }
        json_close_object(json);
    }
    json_close_array(json);
}

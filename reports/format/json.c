#include "reports/format/json.h"

#include <inttypes.h>
#include <math.h>

#include "reports/format/escape.h"

static void start_line(Json *json) {
    g_string_append_printf(json->out, "\n%*s", 2 * json->depth, "");
}

static void start_value(Json *json, const char *key) {
    if (json->has_member)
        g_string_append_c(json->out, ',');
    if (json->depth > 0)
        start_line(json);
    if (key != NULL)
        ESCAPE_FILL(json->out, ESCAPE_JSON, "\"{}\": ", key);
    json->has_member = true;
}

static void open_with(Json *json, const char *key, char bracket) {
    start_value(json, key);
    g_string_append_c(json->out, bracket);
    json->depth++;
    json->has_member = false;
}

static void close_with(Json *json, char bracket) {
    json->depth--;
    if (json->has_member)
        start_line(json);
    g_string_append_c(json->out, bracket);
    json->has_member = true;
    if (json->depth == 0)
        g_string_append_c(json->out, '\n');
}

void json_open_object(Json *json, const char *key) {
    open_with(json, key, '{');
}
void json_close_object(Json *json) {
    close_with(json, '}');
}
void json_open_array(Json *json, const char *key) {
    open_with(json, key, '[');
}
void json_close_array(Json *json) {
    close_with(json, ']');
}

void json_string(Json *json, const char *key, const char *value) {
    start_value(json, key);
    if (value == NULL)
        g_string_append(json->out, "null");
    else
        ESCAPE_FILL(json->out, ESCAPE_JSON, "\"{}\"", value);
}

void json_integer(Json *json, const char *key, int64_t value) {
    start_value(json, key);
    g_string_append_printf(json->out, "%" PRId64, value);
}

void json_number(Json *json, const char *key, double value) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    start_value(json, key);
    g_string_append(json->out,
                    isfinite(value) ? g_ascii_formatd(text, sizeof text, "%.12g", value) : "null");
}

void json_boolean(Json *json, const char *key, bool value) {
    start_value(json, key);
    g_string_append(json->out, value ? "true" : "false");
}

void json_strings(Json *json, const char *key, const GPtrArray *texts) {
    json_open_array(json, key);
    for (guint i = 0; i < texts->len; i++)
        json_string(json, NULL, texts->pdata[i]);
    json_close_array(json);
}

void json_lines(Json *json, const char *key, const char *lines) {
    g_auto(GStrv) parts = g_strsplit(lines, "\n", -1);
    json_open_array(json, key);
    for (char **part = parts; *part != NULL; part++)
        json_string(json, NULL, *part);
    json_close_array(json);
}

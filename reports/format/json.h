// Writing indented JSON. A key is NULL at the top and inside an array.
//
//     Json json = {.out = text};
//     json_open_object(&json, NULL);
//     json_integer(&json, "runs", runs);
//     json_close_object(&json);
#ifndef REPORTS_FORMAT_JSON_H
#define REPORTS_FORMAT_JSON_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    GString *out;
    int depth;
    bool has_member; // whether the innermost open object or array has
} Json;

void json_open_object(Json *json, const char *key);
void json_close_object(Json *json);
void json_open_array(Json *json, const char *key);
void json_close_array(Json *json);

void json_string(Json *json, const char *key, const char *value); // null for NULL
void json_integer(Json *json, const char *key, int64_t value);
void json_number(Json *json, const char *key, double value); // null unless finite
void json_boolean(Json *json, const char *key, bool value);
void json_strings(Json *json, const char *key, const GPtrArray *texts);
void json_lines(Json *json, const char *key, const char *lines); // as an array

#endif

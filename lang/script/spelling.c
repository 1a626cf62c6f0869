#include "lang/script/spelling.h"

#include <string.h>

#include "lang/yaml/input.h"
#include "lang/yaml/vocabulary.h"
#include "model/kube/request.h"
#include "model/objects/field.h"

// Comments and other strings are matched only to be passed over.
#define COMPARISON                                                                                 \
    "--\\[(=*)\\[.*?(?:\\]\\1\\]|\\z)|--[^\\n]*|"                                                  \
    "(?:\\.(\\w++)\\s*+)?[=~]=\\s*+[\"']([^\"'\\n]++)[\"']|"                                       \
    "\"(?:\\\\.|[^\"\\\\\\n])*+\"|'(?:\\\\.|[^'\\\\\\n])*+'"

// The values of the fields of this name, or with NULL of all fields and of errors. Ends with NULL.
static GPtrArray *values_of(const char *name) {
    GPtrArray *words = g_ptr_array_new();
    ClusterSpec spec = cluster_spec_default();
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        Fields fields = fields_of(kind);
        for (const Field *field = fields.items; field < fields.items + fields.count; field++) {
            if (name != NULL && strcmp(field->name, name) != 0)
                continue;
            for (uint32_t i = 0; field->type == VALUE_WORD && i < field->word_count; i++)
                g_ptr_array_add(words, (char *)field->words[i]);
            for (uint32_t i = 0; field->type == VALUE_PRESERVE && i < PRESERVE_FIRST_INVALID; i++)
                g_ptr_array_add(words, (char *)spec.preserve_values[i]);
        }
    }
    for (size_t i = 0; name == NULL && i < API_ERROR_COUNT; i++)
        g_ptr_array_add(words, (char *)api_error_words[i]);
    g_ptr_array_add(words, NULL);
    return words;
}

// A script's own tables may have members and words of any name, so only a slip is an error.
static const char *likely_value(char *member, const char *value) {
    g_autoptr(GPtrArray) own = values_of(g_strdelimit(member, "_", '-'));
    g_autoptr(GPtrArray) all = values_of(NULL);
    const GPtrArray *words = own->len > 1 ? own : all;
    if (g_strv_contains((const char *const *)words->pdata, value))
        return NULL;
    const char *nearest = nearest_word(value, (char *const *)words->pdata);
    return nearest != NULL &&
                   (words == own || (g_ascii_isupper(*value) && is_near_miss(value, nearest)))
               ? nearest
               : NULL;
}

bool check_spelling(const char *file, const char *text, GError **error) {
    g_autoptr(GRegex) comparison = g_regex_new(COMPARISON, G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(comparison, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *member = g_match_info_fetch(match, 2);
        g_autofree char *value = g_match_info_fetch(match, 3);
        const char *likely = value != NULL && *value != '\0' ? likely_value(member, value) : NULL;
        int start = 0;
        if (likely == NULL || !g_match_info_fetch_pos(match, 3, &start, NULL))
            continue;
        input_error(error, INPUT_ERROR_INVALID, place_at(file, text, (size_t)start),
                    "unknown value '%s'; did you mean '%s'?", value, likely);
        return false;
    }
    return true;
}

#include "analysis/sweep/series.h"

#include <string.h>

#include "lang/yaml/reader.h"

static const char *name_of(const ClusterSpec *spec, Kind kind, uint32_t index) {
    return kind == KIND_POOL ? spec->pools[index].name : spec->workloads[index].name;
}

// Their count if there is none of that name.
static uint32_t find(const ClusterSpec *spec, Kind kind, const char *name) {
    uint32_t index = 0;
    while (index < owner_count(spec, kind) && !g_str_equal(name_of(spec, kind, index), name))
        index++;
    return index;
}

static bool is_given_for(MeasureId measure, Kind kind) {
    return (measure_info[measure].scope & (kind == KIND_POOL ? FOR_POOLS : FOR_WORKLOADS)) != 0;
}

static void add(SweepRecord *record, SweepSeries series) {
    series.label = g_string_chunk_insert_const(record->strings, series.label);
    series.object = g_string_chunk_insert(record->strings, series.object);
    for (guint i = 0; i < record->series->len; i++)
        if (sweep_series(record, i)->label == series.label)
            return;
    g_array_append_val(record->series, series);
}

// Returns whether any matches. A label has the kind only where the name alone would not do.
static bool add_matching(SweepRecord *record, const ClusterSpec *spec, MeasureId measure, Kind kind,
                         const char *pattern) {
    const Kind other = kind == KIND_POOL ? KIND_WORKLOAD : KIND_POOL;
    bool matched = false;
    for (uint32_t i = 0; is_given_for(measure, kind) && i < owner_count(spec, kind); i++) {
        const char *name = name_of(spec, kind, i);
        g_autofree char *in_full = g_strconcat(kind_info[kind].name, "/", name, NULL);
        if (!g_pattern_match_simple(pattern, strchr(pattern, '/') != NULL ? in_full : name))
            continue;
        const bool ambiguous =
            is_given_for(measure, other) && find(spec, other, name) < owner_count(spec, other);
        g_autofree char *label =
            g_strconcat(measure_info[measure].name, ":", ambiguous ? in_full : name, NULL);
        add(record, (SweepSeries){label, measure, kind_info[kind].name, name});
        matched = true;
    }
    return matched;
}

static void fail_unmatched(Reader *reader, Place place, const ClusterSpec *spec, MeasureId measure,
                           const char *pattern) {
    static const char *const scopes[] = {
        [FOR_POOLS] = "pool", [FOR_WORKLOADS] = "workload", [FOR_BOTH] = "pool or workload"};
    static const Kind kinds[] = {KIND_POOL, KIND_WORKLOAD};
    g_autoptr(GString) known = g_string_new("*");
    for (const Kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        for (uint32_t i = 0; is_given_for(measure, *kind) && i < owner_count(spec, *kind); i++)
            g_string_append_printf(known, "|%s", name_of(spec, *kind, i));
    const char *scope = scopes[measure_info[measure].scope];
    if (known->len == 1)
        reader_fail(reader, place, "the scenario has no %s", scope);
    else
        reader_fail_unknown(reader, place, scope, pattern, known->str);
}

static void add_word(Reader *reader, SweepRecord *record, const ClusterSpec *spec, char *word) {
    g_autofree char *origin = g_strconcat("--measure ", word, NULL);
    const Place place = {.file = g_intern_string(origin)};
    char *pattern = strchr(word, ':');
    if (pattern != NULL)
        *pattern++ = '\0';
    const Doc name = doc_excerpt(word, place);
    const MeasureId measure =
        (MeasureId)READ_ROW(reader, &name, "measure", measure_info, MEASURE_COUNT);
    if (!reader_ok(reader))
        return;
    if (pattern == NULL) {
        add(record, (SweepSeries){word, measure, "", ""});
        return;
    }
    const bool pools = add_matching(record, spec, measure, KIND_POOL, pattern);
    if (!add_matching(record, spec, measure, KIND_WORKLOAD, pattern) && !pools)
        fail_unmatched(reader, place, spec, measure, pattern);
}

bool sweep_add_series(SweepRecord *record, const ClusterSpec *spec, char *const *arguments,
                      GError **error) {
    Reader reader = {0};
    for (char *const *argument = arguments; *argument != NULL; argument++) {
        g_auto(GStrv) words = g_strsplit(**argument != '\0' ? *argument : ",", ",", -1);
        for (char **word = words; *word != NULL && reader_ok(&reader); word++)
            add_word(&reader, record, spec, g_strstrip(*word));
    }
    if (reader_ok(&reader))
        return true;
    g_propagate_error(error, reader.error);
    return false;
}

bool series_read(const SweepSeries *series, const ClusterSpec *spec, const Measures *measures,
                 double *value, GError **error) {
    const MeasureValues *values = &measures->all;
    if (*series->kind != '\0') {
        const bool of_pool = g_str_equal(series->kind, kind_info[KIND_POOL].name);
        const Kind kind = of_pool ? KIND_POOL : KIND_WORKLOAD;
        const uint32_t index = find(spec, kind, series->object);
        if (index == owner_count(spec, kind)) {
            input_error(error, INPUT_ERROR_INVALID, (Place){0}, "there is no %s %s to measure",
                        series->kind, series->object);
            return false;
        }
        values = &(of_pool ? measures->pools : measures->workloads)[index];
    }
    *value = values->values[series->measure];
    return true;
}

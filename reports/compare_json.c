// Comparisons as JSON. docs/compare.md lists the keys.
#include "reports/compare.h"

static void write_culprits(Json *json, Culprits culprits) {
    if (*culprits.names == '\0')
        return;
    json_lines(json, "due_to", culprits.names);
    json_boolean(json, "together", culprits.together);
}

static void write_cause(Json *json, const ComparedCause *cause) {
    json_open_object(json, NULL);
    json_string(json, "check", cause->check);
    json_string(json, "cause", cause->cause);
    json_string(json, "fate", fate_words[cause->fate]);
    json_string(json, "message", cause->message);
    json_lines(json, "deviations", cause->deviations);
    json_string(json, "basis", cause->evidence);
    for (Side side = BASE; side < SIDES; side++) {
        json_open_object(json, side_words[side]);
        json_boolean(json, "plain", cause->plain[side]);
        json_integer(json, "runs", cause->runs[side]);
        json_close_object(json);
    }
    write_culprits(json, cause->culprits);
    if (*cause->shrunk != '\0')
        json_string(json, "shrunk", cause->shrunk);
    if (*cause->file != '\0')
        json_string(json, "file", cause->file);
    json_close_object(json);
}

static void write_estimate(Json *json, const char *key, const Measure *measure, Estimate estimate) {
    json_open_object(json, key);
    json_number(json, "mean", estimate.mean);
    if (measure->samples > 1) {
        json_number(json, "low", estimate.low);
        json_number(json, "high", estimate.high);
    }
    json_close_object(json);
}

static void write_measure(Json *json, const Measure *measure) {
    json_open_object(json, NULL);
    json_string(json, "name", measure->name);
    json_string(json, "type", measure_type_words[measure->type]);
    json_integer(json, "samples", measure->samples);
    for (Side side = BASE; side < SIDES; side++)
        write_estimate(json, side_words[side], measure, measure->sides[side]);
    write_estimate(json, "difference", measure, measure->difference);
    json_close_object(json);
}

static void write_parting(Json *json, const ComparisonRecord *comparison) {
    json_open_object(json, "parting");
    json_integer(json, "time_ms", comparison->parted_at);
    for (Side side = BASE; side < SIDES; side++)
        json_string(json, side_words[side], comparison->parted[side]);
    write_culprits(json, comparison->culprits);
    json_close_object(json);
}

static void write_comparison(Json *json, const ComparisonRecord *comparison) {
    json_open_object(json, NULL);
    json_string(json, "scenario", comparison->runs[WITH]->scenario);
    json_string(json, "case", comparison->cases);
    json_string(json, "path", comparison->runs[WITH]->path);
    json_string(json, "verdict", shift_words[comparison->shift]);
    for (Side side = BASE; side < SIDES; side++) {
        g_autofree char *label = comparison_side_label(comparison, side);
        json_string(json, side_words[side], label);
    }
    json_string(json, "note", comparison->note);
    json_integer(json, "seed", (int64_t)comparison->seed);
    json_integer(json, "runs", comparison->searched);
    if (comparison->parted_at >= 0)
        write_parting(json, comparison);
    json_open_array(json, "causes");
    for (guint i = 0; i < comparison->causes->len; i++)
        write_cause(json, comparison_cause(comparison, i));
    json_close_array(json);
    json_open_array(json, "measures");
    for (guint i = 0; i < comparison->measures->len; i++)
        write_measure(json, &g_array_index(comparison->measures, Measure, i));
    json_close_array(json);
    json_close_object(json);
}

void comparisons_write_json(Json *json, const GPtrArray *comparisons) {
    for (Shift shift = 0; shift < SHIFTS; shift++)
        json_integer(json, shift_words[shift], comparisons_count(comparisons, shift));
    json_open_array(json, "comparisons");
    for (guint i = 0; i < comparisons->len; i++)
        write_comparison(json, comparisons->pdata[i]);
    json_close_array(json);
}

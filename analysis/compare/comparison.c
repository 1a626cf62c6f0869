#include "analysis/compare/comparison.h"

#include <math.h>

enum { STRING_CHUNK_BYTES = 1024 };
#define NOTICEABLE_SHARE 0.01

const char *const side_words[SIDES] = {"base", "with"};
const char *const shift_words[SHIFTS] = {"regressed", "vacuous", "fixed", "changed", "same"};
const char *const fate_words[FATES] = {"new",   "worse",    "accepted", "fixed",
                                       "rarer", "untested", "kept"};
const char *const measure_type_words[MEASURE_TYPES] = {"rate", "outcome", "rule"};

ComparisonRecord *comparison_new(void) {
    ComparisonRecord *comparison = g_new(ComparisonRecord, 1);
    *comparison = (ComparisonRecord){.cases = "",
                                     .note = "",
                                     .parted_at = -1,
                                     .parted = {"", ""},
                                     .culprits.names = "",
                                     .causes = g_array_new(FALSE, FALSE, sizeof(ComparedCause)),
                                     .measures = g_array_new(FALSE, FALSE, sizeof(Measure)),
                                     .strings = g_string_chunk_new(STRING_CHUNK_BYTES)};
    return comparison;
}

void comparison_free(ComparisonRecord *comparison) {
    run_record_free(comparison->runs[BASE]);
    run_record_free(comparison->runs[WITH]);
    g_array_unref(comparison->causes);
    g_array_unref(comparison->measures);
    g_string_chunk_free(comparison->strings);
    g_free(comparison);
}

static void free_comparison(gpointer comparison) {
    comparison_free(comparison);
}

GPtrArray *comparisons_new(void) {
    return g_ptr_array_new_with_free_func(free_comparison);
}

const char *comparison_printf(ComparisonRecord *comparison, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert_const(comparison->strings, text);
}

const RecordedRemark *comparison_vacuity(const ComparisonRecord *comparison, Side side,
                                         const char *subject) {
    const GArray *remarks = comparison->runs[side]->remarks;
    for (guint i = 0; i < remarks->len; i++) {
        const RecordedRemark *remark = &g_array_index(remarks, RecordedRemark, i);
        if (remark->type == REMARK_VACUOUS && remark->fails &&
            (subject == NULL || g_str_equal(remark->subject, subject)))
            return remark;
    }
    return NULL;
}

bool measure_differs(const Measure *measure) {
    const Estimate *difference = &measure->difference;
    return measure->type != MEASURE_RULE && (difference->low > 0 || difference->high < 0) &&
           fabs(difference->mean) > NOTICEABLE_SHARE * measure->sides[BASE].mean;
}

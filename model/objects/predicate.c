#include "model/objects/predicate.h"

bool names_cover(Names names, Name name) {
    for (size_t i = 0; i < names.count; i++)
        if (name_covers(names.items[i], name))
            return true;
    return false;
}

bool names_include(Names names, Name name) {
    for (size_t i = 0; i < names.count; i++)
        if (name_equal(names.items[i], name))
            return true;
    return false;
}

bool names_have_wildcard(Names names) {
    for (size_t i = 0; i < names.count; i++)
        if (names.items[i].number == NAME_ANY)
            return true;
    return false;
}

static bool lists(const DeletionList *list, Name machine) {
    for (size_t i = 0; list != NULL && i < list->count; i++)
        if (name_equal(list->entries[i].machine, machine))
            return true;
    return false;
}

static bool has(ValueType type, Value value, Value member) {
    return type == VALUE_DELETIONS ? lists(value.deletions, value_name(member))
                                   : (value.number & member.number) == member.number;
}

static bool passes(const Test *test, ValueType type, Value value) {
    Value operand = test->operand;
    // A time that is unset is neither early nor late.
    bool ordered = type != VALUE_STAMP || stamp_is_time((Stamp)value.number);
    switch (test->comparison) {
    case COMPARE_EQUAL:
        return value.number == operand.number;
    case COMPARE_NOT_EQUAL:
        return value.number != operand.number;
    case COMPARE_LESS:
        return ordered && value.number < operand.number;
    case COMPARE_AT_MOST:
        return ordered && value.number <= operand.number;
    case COMPARE_GREATER:
        return ordered && value.number > operand.number;
    case COMPARE_AT_LEAST:
        return ordered && value.number >= operand.number;
    case COMPARE_HAS:
        return has(type, value, operand);
    default:
        return !has(type, value, operand);
    }
}

static bool all_pass(Tests tests, ValueType type, Value value) {
    bool has_alternatives = false, met_one = false;
    for (const Test *test = tests.items; test < tests.items + tests.count; test++) {
        bool passed = passes(test, type, value);
        if (test->comparison == COMPARE_EQUAL) {
            has_alternatives = true;
            met_one |= passed;
        } else if (!passed) {
            return false;
        }
    }
    return met_one || !has_alternatives;
}

bool tests_pass(Tests tests, int64_t number) {
    return all_pass(tests, VALUE_COUNT, (Value){number});
}

bool term_passes(const Term *term, Value value) {
    return all_pass(term->tests, term->field->type, value);
}

Value term_value(const Term *term, const Store *store, const Object *object) {
    return field_read(term->field, store,
                      object != NULL ? store_related(store, object, term->kind) : NULL);
}

static bool term_holds(const Term *term, const Store *store, const Object *object) {
    return all_pass(term->tests, term->field->type, term_value(term, store, object));
}

static bool terms_hold(const Predicate *predicate, const Store *store, const Object *object) {
    for (size_t i = 0; i < predicate->term_count; i++)
        if (!term_holds(&predicate->terms[i], store, object))
            return false;
    return true;
}

bool predicate_matches(const Predicate *predicate, const Store *store, const Object *object) {
    return names_cover(predicate->names, object->name) && terms_hold(predicate, store, object);
}

#include "lang/yaml/syntax.h"

#include <glib.h>
#include <math.h>
#include <string.h>

typedef struct {
    const char *suffix;
    long double factor;
} Unit;

#define TOO_LARGE 4e18L

// Digits with at most one point, which is all that either syntax allows. Moves `*text` past them.
static bool take_number(const char **text, long double *number) {
    long double digits = 0, divisor = 1;
    bool any = false, past_point = false;
    for (; g_ascii_isdigit(**text) || (**text == '.' && !past_point); ++*text) {
        if (**text == '.') {
            past_point = true;
        } else if (digits < TOO_LARGE && divisor < TOO_LARGE) {
            any = true;
            digits = digits * 10 + (**text - '0');
            divisor *= past_point ? 10 : 1;
        }
    }
    *number = digits / divisor;
    return any;
}

static const Unit *take_unit(const char **text, const Unit *units, size_t count) {
    size_t length = strcspn(*text, "0123456789. ");
    for (size_t i = 0; i < count; i++) {
        if (strlen(units[i].suffix) == length && strncmp(*text, units[i].suffix, length) == 0) {
            *text += length;
            return &units[i];
        }
    }
    return NULL;
}

// Whether only the rounding of a decimal fraction keeps a number from being whole.
static bool is_whole(long double number) {
    return fabsl(number - roundl(number)) < 1e-7L;
}

const char *parse_duration(const char *text, Duration *duration) {
    static const Unit units[] = {{"ns", 1e-6L}, {"us", 1e-3L}, {"µs", 1e-3L}, {"ms", 1},
                                 {"s", SECOND}, {"m", MINUTE}, {"h", HOUR},   {"d", DAY}};
    bool negative = *text == '-';
    text += *text == '-' || *text == '+';
    long double total = 0, number = 0;
    *duration = 0;
    if (strcmp(text, "0") == 0)
        return NULL;
    do {
        if (!take_number(&text, &number))
            return "is not a duration; write one like 90s, 1h30m or 200ms";
        if (*text == '\0')
            return "is a duration without a unit; add ms, s, m, h or d";
        const Unit *unit = take_unit(&text, units, COUNT_OF(units));
        if (unit == NULL)
            return "is not a duration; the units are ms, s, m, h and d, with no space, as in 1h30m";
        total += number * unit->factor;
    } while (*text != '\0');
    if (total >= FOREVER)
        return "is too long a duration";
    if (!is_whole(total))
        return "is finer than the clock, which counts whole milliseconds";
    *duration = (Duration)roundl(negative ? -total : total);
    return NULL;
}

const char *parse_quantity(const char *text, int64_t scale, int64_t *amount) {
    static const Unit units[] = {{"", 1},         {"n", 1e-9L},    {"u", 1e-6L},    {"m", 1e-3L},
                                 {"k", 1e3L},     {"M", 1e6L},     {"G", 1e9L},     {"T", 1e12L},
                                 {"P", 1e15L},    {"Ki", 0x1p10L}, {"Mi", 0x1p20L}, {"Gi", 0x1p30L},
                                 {"Ti", 0x1p40L}, {"Pi", 0x1p50L}};
    const char *malformed = "is not a quantity; write one like 2, 500m or 16Gi";
    long double number = 0;
    gint64 exponent = 0;
    *amount = 0;
    if (!take_number(&text, &number))
        return malformed;
    if (g_ascii_tolower(*text) == 'e' &&
        g_ascii_string_to_signed(text + 1, 10, -30, 30, &exponent, NULL)) {
        number *= powl(10, (long double)exponent);
    } else {
        const Unit *unit = take_unit(&text, units, COUNT_OF(units));
        if (unit == NULL || *text != '\0')
            return malformed;
        number *= unit->factor;
    }
    number *= (long double)scale;
    if (number >= TOO_LARGE)
        return "is too large a quantity";
    *amount = (int64_t)(is_whole(number) ? roundl(number) : ceill(number));
    return NULL;
}

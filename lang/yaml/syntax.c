#include "lang/yaml/syntax.h"

#include <glib.h>
#include <string.h>

__extension__ typedef unsigned __int128 Wide;

#define TOO_LARGE INT64_C(4000000000000000000)

// digits * 10^exponent, exactly but for digits past the 19th, which only say that there is more.
typedef struct {
    Wide digits;
    int exponent;
    bool more;
} Decimal;

// factor * 10^exponent
typedef struct {
    const char *suffix;
    int64_t factor;
    int exponent;
} Unit;

// Digits with at most one point, which is all that either syntax allows. Moves `*text` past them.
static bool take_number(const char **text, Decimal *number) {
    bool any = false, past_point = false;
    *number = (Decimal){0};
    for (; g_ascii_isdigit(**text) || (**text == '.' && !past_point); ++*text) {
        if (**text == '.') {
            past_point = true;
            continue;
        }
        any = true;
        if (number->digits < TOO_LARGE / 4) {
            number->digits = number->digits * 10 + (unsigned)(**text - '0');
            number->exponent -= past_point;
        } else {
            number->exponent += !past_point;
            number->more |= **text != '0';
        }
    }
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

// The whole part of the product, or `most` if that is less. Sets `*more` if there is a rest.
static Wide multiply(Decimal number, Unit unit, Wide most, bool *more) {
    Wide product = number.digits * (uint64_t)unit.factor;
    int exponent = number.exponent + unit.exponent;
    *more |= number.more;
    for (; exponent > 0 && product > 0 && product < most; exponent--)
        product *= 10;
    for (; exponent < 0 && product > 0; exponent++) {
        *more |= product % 10 != 0;
        product /= 10;
    }
    return LESSER(product, most);
}

const char *parse_duration(const char *text, Duration *duration) {
    // In nanoseconds.
    static const Unit units[] = {{"ns", 1, 0},     {"us", 1, 3},     {"µs", 1, 3},   {"ms", 1, 6},
                                 {"s", SECOND, 6}, {"m", MINUTE, 6}, {"h", HOUR, 6}, {"d", DAY, 6}};
    const Wide millisecond = 1000000, forever = (Wide)FOREVER * millisecond;
    bool negative = *text == '-', more = false;
    text += *text == '-' || *text == '+';
    Wide total = 0;
    *duration = 0;
    if (strcmp(text, "0") == 0)
        return NULL;
    do {
        Decimal number;
        if (!take_number(&text, &number))
            return "is not a duration; write one like 90s, 1h30m or 200ms";
        if (*text == '\0')
            return "is a duration without a unit; add ms, s, m, h or d";
        const Unit *unit = take_unit(&text, units, COUNT_OF(units));
        if (unit == NULL)
            return "is not a duration; the units are ms, s, m, h and d, with no space, as in 1h30m";
        total += multiply(number, *unit, forever, &more);
    } while (*text != '\0');
    if (total >= forever)
        return "is too long a duration";
    if (more || total % millisecond != 0)
        return "is finer than the clock, which counts whole milliseconds";
    *duration = (Duration)(total / millisecond) * (negative ? -1 : 1);
    return NULL;
}

#define BINARY(bits) (INT64_C(1) << (bits)), 0

const char *parse_quantity(const char *text, int64_t scale, int64_t *amount) {
    static const Unit units[] = {{"", 1, 0},         {"n", 1, -9},       {"u", 1, -6},
                                 {"m", 1, -3},       {"k", 1, 3},        {"M", 1, 6},
                                 {"G", 1, 9},        {"T", 1, 12},       {"P", 1, 15},
                                 {"Ki", BINARY(10)}, {"Mi", BINARY(20)}, {"Gi", BINARY(30)},
                                 {"Ti", BINARY(40)}, {"Pi", BINARY(50)}};
    const char *malformed = "is not a quantity; write one like 2, 500m or 16Gi";
    Decimal number;
    gint64 exponent = 0;
    Unit unit = units[0];
    *amount = 0;
    if (!take_number(&text, &number))
        return malformed;
    if (g_ascii_tolower(*text) == 'e' &&
        g_ascii_string_to_signed(text + 1, 10, -30, 30, &exponent, NULL)) {
        unit.exponent = (int)exponent;
    } else {
        const Unit *named = take_unit(&text, units, COUNT_OF(units));
        if (named == NULL || *text != '\0')
            return malformed;
        unit = *named;
    }
    for (; scale % 10 == 0; scale /= 10)
        unit.exponent++;
    assert(scale == 1);
    bool more = false;
    Wide whole = multiply(number, unit, TOO_LARGE, &more);
    if (whole >= TOO_LARGE)
        return "is too large a quantity";
    *amount = (int64_t)whole + more;
    return NULL;
}

#include "lang/yaml/syntax.h"

#include "model/objects/field.h"
#include "sim/rng.h"
#include "tests/test.h"

static Duration duration_of(const char *text) {
    Duration duration = 0;
    return parse_duration(text, &duration) == NULL ? duration : -FOREVER;
}

static int64_t quantity_of(const char *text, int64_t scale) {
    int64_t amount = 0;
    return parse_quantity(text, scale, &amount) == NULL ? amount : -1;
}

TEST(durations_follow_go) {
    CHECK_INT(duration_of("1h30m"), 90 * MINUTE);
    CHECK_INT(duration_of("1.5h"), 90 * MINUTE);
    CHECK_INT(duration_of(".1s"), 100);
    CHECK_INT(duration_of("59.999s"), 59999);
    CHECK_INT(duration_of("2000us"), 2);
    CHECK_INT(duration_of("7d"), 7 * DAY);
    CHECK_INT(duration_of("-5s"), -5 * SECOND);
    CHECK_INT(duration_of("0"), 0);
}

TEST(decimals_are_exact) {
    CHECK_INT(duration_of("8.2d"), 82 * DAY / 10);
    CHECK_INT(duration_of("0.5ms500us"), 1);
    CHECK_INT(duration_of("1.000000000000000000000000s"), SECOND);
    CHECK_INT(duration_of("1.000000000000000000000001s"), -FOREVER);
    CHECK_INT(quantity_of("8.3G", 1), INT64_C(8300000000));
    CHECK_INT(quantity_of("1.000000000000000000000001", 1000), 1001);
    CHECK_INT(quantity_of("1n", 1000), 1);
    CHECK_INT(quantity_of("9999999Pi", 1000), -1);
    Rng rng = {3};
    for (int round = 0; round < 1000; round++) {
        int thousandths = (int)rng_below(&rng, 3000000);
        g_autofree char *days = g_strdup_printf("%d.%03dd", thousandths / 1000, thousandths % 1000);
        g_autofree char *size = g_strdup_printf("%d.%03dT", thousandths / 1000, thousandths % 1000);
        CHECK_INT(duration_of(days), thousandths * (DAY / 1000));
        CHECK_INT(quantity_of(size, 1), thousandths * INT64_C(1000000000));
    }
}

TEST(bad_durations_are_refused) {
    static const char *const texts[] = {"",
                                        "5",
                                        "1h30",
                                        "5 s",
                                        "5min",
                                        "s",
                                        ".s",
                                        "1..2s",
                                        "1e3s",
                                        "0.5ms",
                                        "99999999999999999999999999h",
                                        "1,5s"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        CHECK_INT(duration_of(texts[i]), -FOREVER);
}

TEST(any_duration_prints_and_parses_back) {
    Rng rng = {3};
    int wrong = 0;
    for (int round = 0; round < 20000; round++) {
        Duration duration = (Duration)rng_below(&rng, (uint64_t)1 << rng_below(&rng, 40));
        wrong += duration_of(duration_text(duration).text) != duration;
    }
    CHECK_INT(wrong, 0);
    CHECK_TEXT(duration_text(HOUR + 1500).text, "1h1.5s");
}

TEST(quantities_follow_kubernetes) {
    CHECK_INT(quantity_of("500m", 1000), 500);
    CHECK_INT(quantity_of("0.1", 1000), 100);
    CHECK_INT(quantity_of("100u", 1000), 1);
    CHECK_INT(quantity_of("1.5Gi", 1), 3LL << 29);
    CHECK_INT(quantity_of("129e6", 1), 129000000);
    CHECK_INT(quantity_of("16GB", 1), -1);
    CHECK_INT(quantity_of("-1", 1), -1);
}

#include "reports/format/clock.h"

#include <inttypes.h>
#include <string.h>

#include "lang/yaml/syntax.h"

DurationText time_label(Time time) {
    DurationText label = duration_text(time % DAY);
    if (time >= DAY)
        g_snprintf(label.text, sizeof label.text, "%" PRId64 "d%s", time / DAY,
                   time % DAY != 0 ? duration_text(time % DAY).text : "");
    return label;
}

DurationText clock_text(Time origin, Time time) {
    DurationText clock;
    time = origin != 0 ? (origin + time) % DAY : time;
    const int hours = (int)(time / HOUR), minutes = (int)(time % HOUR / MINUTE);
    const int length = hours > 0 || origin != 0
                           ? g_snprintf(clock.text, sizeof clock.text, "%0*d:%02d",
                                        origin != 0 ? 2 : 1, hours, minutes)
                           : g_snprintf(clock.text, sizeof clock.text, "%d", minutes);
    g_snprintf(clock.text + length, sizeof clock.text - (size_t)length, ":%02d.%03d",
               (int)(time % MINUTE / SECOND), (int)(time % SECOND));
    return clock;
}

DurationText clock_label(Time origin, Time time) {
    if (origin == 0)
        return time_label(time);
    DurationText label = clock_text(origin, time);
    if ((origin + time) % SECOND == 0)
        label.text[strlen((origin + time) % MINUTE == 0 ? "14:05" : "14:05:10")] = '\0';
    return label;
}

DurationText date_text(Time origin, Time time) {
    DurationText date = {""};
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc((origin + time) / SECOND);
    g_autofree char *text = moment != NULL ? g_date_time_format(moment, "%F") : NULL;
    g_strlcpy(date.text, text != NULL ? text : "", sizeof date.text);
    return date;
}

bool clock_parse(const char *text, Time origin, Time *time) {
    if (parse_duration(text, time) == NULL)
        return true;
    const bool dated = strchr(text, '-') != NULL;
    const char *colon = strchr(text, ':');
    g_autofree char *whole = g_strconcat(
        dated ? "" : date_text(origin, 0).text, dated ? "" : "T", colon == text + 1 ? "0" : "",
        text, colon != NULL && strchr(colon + 1, ':') == NULL ? ":00" : "", NULL);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) moment = g_date_time_new_from_iso8601(whole, utc);
    if (origin == 0 || moment == NULL)
        return false;
    *time =
        g_date_time_to_unix(moment) * SECOND + g_date_time_get_microsecond(moment) / 1000 - origin;
    if (!dated && *time < -HOUR)
        *time += DAY;
    *time = MAX(*time, 0);
    return true;
}

#include "parser/base/timestamp.h"

#include "parser/base/numbers.h"
#include "parser/base/text.h"
#include "parser/base/units.h"

#include <ctype.h>
#include <stdio.h>
#include <time.h>

enum { MS_PER_MINUTE = 60 * 1000, MS_PER_DAY = 24 * 60 * MS_PER_MINUTE };

#define LAST_MS INT64_C(253402300799999) // Of the year 9999.
#define TIME_FORMS "a time such as 2026-03-02T09:41:07Z, or a date such as 2026-03-02"

struct timestamp format_timestamp(uint64_t calendar_ms)
{
    struct timestamp out;
    struct tm parts = {0};
    gmtime_r(&(time_t){(time_t)(calendar_ms / 1000)}, &parts);
    size_t length = strftime(out.text, sizeof out.text, "%Y-%m-%dT%H:%M:%S", &parts);
    (void)snprintf(out.text + length, sizeof out.text - length, ".%03uZ",
                   (unsigned)(calendar_ms % 1000));
    return out;
}

// A text's parts, before their ranges are checked.
struct written_time {
    int year, month, day;
    int hour, minute, second, ms;
    int zone_sign, zone_hours, zone_minutes;
    bool has_time, has_zone;
};

static bool take_one_of(struct span *rest, const char *characters)
{
    bool is_there = rest->length && strchr(characters, rest->start[0]);
    *rest = span_after(*rest, is_there);
    return is_there;
}

static bool take_digits(struct span *rest, size_t count, int *number_out)
{
    uint64_t number;
    if (rest->length < count || !span_to_u64((struct span){rest->start, count}, 10, &number))
        return false;
    *rest = span_after(*rest, count);
    *number_out = (int)number;
    return true;
}

static bool take_seconds(struct span *rest, struct written_time *time)
{
    if (!take_digits(rest, 2, &time->second))
        return false;
    if (!take_one_of(rest, ".,"))
        return true;
    size_t length = rest->length;
    for (int digit, worth_ms = 100; take_digits(rest, 1, &digit); worth_ms /= 10)
        time->ms += digit * worth_ms;
    return rest->length < length;
}

// "Z", "+01:00" or "-0500"; also with a space before it, as git prints it, or in place of the '+'.
static bool take_zone(struct span *rest, struct written_time *time)
{
    *rest = span_trim(*rest);
    if (take_one_of(rest, "Zz"))
        return true;
    time->zone_sign = take_one_of(rest, "-") ? -1 : 1;
    if (time->zone_sign > 0)
        take_one_of(rest, "+");
    if (!take_digits(rest, 2, &time->zone_hours))
        return false;
    bool has_minutes = take_one_of(rest, ":") || rest->length;
    return !has_minutes || take_digits(rest, 2, &time->zone_minutes);
}

static bool split_time(struct span rest, struct written_time *time)
{
    if (!take_digits(&rest, 4, &time->year) || !take_one_of(&rest, "-") ||
        !take_digits(&rest, 2, &time->month) || !take_one_of(&rest, "-") ||
        !take_digits(&rest, 2, &time->day))
        return false;
    time->has_time = rest.length;
    if (time->has_time && (!take_one_of(&rest, "Tt ") || !take_digits(&rest, 2, &time->hour) ||
                           !take_one_of(&rest, ":") || !take_digits(&rest, 2, &time->minute) ||
                           (take_one_of(&rest, ":") && !take_seconds(&rest, time))))
        return false;
    time->has_zone = rest.length;
    return !time->has_zone ||
           (!isdigit((uint8_t)rest.start[0]) && take_zone(&rest, time) && !rest.length);
}

// False for a day or an hour that does not exist. A leap second counts as the next minute's first.
static bool to_ms(const struct written_time *time, int64_t *ms_out)
{
    struct tm date = {
        .tm_year = time->year - 1900, .tm_mon = time->month - 1, .tm_mday = time->day};
    int64_t day_ms = (int64_t)timegm(&date) * 1000;
    int64_t minutes = time->hour * 60 + time->minute -
                      time->zone_sign * (time->zone_hours * 60 + time->zone_minutes);
    *ms_out = day_ms + minutes * MS_PER_MINUTE + (int64_t)time->second * 1000 + time->ms;
    return date.tm_mon == time->month - 1 && date.tm_mday == time->day && time->hour < 24 &&
           time->minute < 60 && time->second <= 60 && time->zone_hours < 24 &&
           time->zone_minutes < 60;
}

// The milliseconds that a text stands for: one, or those of a whole day.
static bool parse_period(const char *name, const char *text, const char *forms,
                         struct calendar_range *period_out, struct error *err)
{
    struct written_time time = {0};
    int64_t ms = 0;
    const char *problem = NULL;
    if (!split_time(span_trim(span_of(text)), &time))
        return error_set(err, ERROR_USAGE, "bad_parameter", "'%s' must be %s, not '%.60s'.", name,
                         forms, text);
    if (!to_ms(&time, &ms))
        problem = "is not in the calendar. The order is year, month, day";
    else if (time.has_time && !time.has_zone)
        problem = "has no time zone. Add Z for UTC, or an offset such as +01:00";
    else if (ms < 0 || ms > LAST_MS)
        problem = "is outside the years 1970 to 9999";
    if (problem)
        return error_set(err, ERROR_USAGE, "bad_parameter", "'%s' is '%.60s', which %s.", name,
                         text, problem);
    *period_out =
        (struct calendar_range){(uint64_t)ms, (uint64_t)ms + (time.has_time ? 1 : MS_PER_DAY)};
    return true;
}

bool parse_timestamp(const char *name, const char *text, uint64_t *ms_out, struct error *err)
{
    struct calendar_range period = {0};
    if (!parse_period(name, text, TIME_FORMS, &period, err))
        return false;
    *ms_out = period.since_ms;
    return true;
}

static bool parse_bound(const char *name, const char *text, uint64_t now_ms,
                        struct calendar_range *period_out, struct error *err)
{
    uint64_t age_ns;
    const struct span bound = span_trim(span_of(text));
    if (!bound.length)
        return true;
    struct short_text age = {""};
    if (bound.length < sizeof age.text)
        memcpy(age.text, bound.start, bound.length);
    if (!parse_duration(age.text, &age_ns))
        return parse_period(name, text, "an age such as 90d, " TIME_FORMS, period_out, err);
    uint64_t ms = saturating_sub(now_ms, age_ns / NS_PER_MS);
    *period_out = (struct calendar_range){ms, ms + 1};
    return true;
}

bool parse_calendar_range(const char *since, const char *until, uint64_t now_ms,
                          struct calendar_range *range_out, struct error *err)
{
    struct calendar_range first = {0};
    struct calendar_range last = {0};
    if (!parse_bound("since", since ? since : "", now_ms, &first, err) ||
        !parse_bound("until", until ? until : "", now_ms, &last, err))
        return false;
    if (last.until_ms && last.until_ms <= first.since_ms)
        return error_set(err, ERROR_USAGE, "bad_parameter",
                         "'since' (%.60s) is later than 'until' (%.60s). Swap them.", since, until);
    *range_out = (struct calendar_range){first.since_ms, last.until_ms};
    return true;
}

#include "shared/base/date.h"

#include "shared/base/error.h"
#include "shared/base/units.h"

#include <string.h>

#define CURE "write it like 2030-05-17 09:00"
#define OFFSET_CURE CURE " +02:00"

#define WEEKDAY "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,?\\s+)?"
#define DAY "(?<day>\\d\\d?)(?:st|nd|rd|th)?"
#define MONTH_NAME "(?<name>[a-z]{3,9})\\.?"
#define YEAR "(?<year>\\d{4})"
#define TIME                                                                              \
    "(?:T|,?\\s+(?:at\\s+)?)(?<hour>\\d\\d?)"                                             \
    "(?:[:.h](?<minute>\\d\\d)(?:[:.](?<second>\\d\\d(?:[.,]\\d+)?))?|(?=\\s*[ap]\\.?m))" \
    "(?:\\s*(?<half>[ap])\\.?m\\b\\.?)?"

static const char *const date_forms[] = {
    YEAR "[-/.](?<month>\\d\\d?)[-/.]" DAY,
    DAY "\\.\\s?(?<month>\\d\\d?)\\.\\s?" YEAR,
    DAY "(?<either_order>[-/])(?<month>\\d\\d?)[-/]" YEAR,
    DAY "\\.?[-\\s]+" MONTH_NAME "[-,\\s]+" YEAR,
    MONTH_NAME "\\s+" DAY ",?\\s+" YEAR,
};

static GMatchInfo *match_any_form(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(date_forms); i++) {
        g_autofree char *pattern =
            g_strconcat("^" WEEKDAY, date_forms[i], TIME "\\s*(?<zone>\\D.*)?$", NULL);
        g_autoptr(GRegex) form = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(form, text, 0, &match))
            return g_steal_pointer(&match);
    }
    return NULL;
}

/* Empty if the form has no such part. */
static char *part(const GMatchInfo *match, const char *name)
{
    char *text = g_match_info_fetch_named(match, name);
    return text ? text : g_strdup("");
}

static double number(const GMatchInfo *match, const char *name)
{
    g_autofree char *digits = part(match, name);
    return g_ascii_strtod(g_strdelimit(digits, ",", '.'), NULL);
}

static int month_of(const GMatchInfo *match)
{
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    g_autofree char *name = part(match, "name");
    for (int i = 0; *name && i < (int)G_N_ELEMENTS(months); i++)
        if (g_ascii_strncasecmp(name, months[i], strlen(name)) == 0)
            return i + 1;
    return (int)number(match, "month");
}

static int hour_of(const GMatchInfo *match)
{
    g_autofree char *half = part(match, "half");
    int hour = (int)number(match, "hour");
    if (!*half)
        return hour;
    return hour > 12 ? -1 : hour % 12 + (g_ascii_tolower(*half) == 'p' ? 12 : 0);
}

/* What a clock on the wall shows, counted as if it were in UTC. */
static bool read_wall_clock(const GMatchInfo *match, int64_t *out_ms, GError **error)
{
    g_autofree char *either_order = part(match, "either_order");
    int day = (int)number(match, "day");
    int month = month_of(match);
    if (*either_order && day != month && MAX(day, month) <= 12)
        return error_set(error, ERROR_INPUT, "either number could be the month; " CURE);
    bool is_swapped = *either_order && month > 12;
    g_autoptr(GDateTime) time = g_date_time_new_utc(
        (int)number(match, "year"), is_swapped ? day : month, is_swapped ? month : day,
        hour_of(match), (int)number(match, "minute"), number(match, "second"));
    if (!time || g_date_time_get_year(time) <= 1970)
        return error_set(error, ERROR_INPUT, "there is no such day or time; " CURE);
    *out_ms = g_date_time_to_unix(time) * MS_PER_S + g_date_time_get_microsecond(time) / US_PER_MS;
    return true;
}

/* Abbreviations are refused: CST and IST each name several zones. */
static GTimeZone *find_zone(const char *name)
{
    if (!*name)
        return g_time_zone_new_local();
    g_autoptr(GRegex) offset = g_regex_new(
        "^(?:z|utc|gmt)?\\s*(?:(?<sign>[-+])(?<hours>[01]?\\d)(?::?(?<minutes>[0-5]\\d))?)?$",
        G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(offset, name, 0, &match)) {
        int seconds = (int)(number(match, "hours") * 60 + number(match, "minutes")) * 60;
        return g_time_zone_new_offset(strchr(name, '-') ? -seconds : seconds);
    }
    bool is_place = g_regex_match_simple("^[A-Za-z]+(/[-\\w]+)+$", name, 0, 0);
    return is_place ? g_time_zone_new_identifier(name) : NULL;
}

static int64_t offset_at_ms(GTimeZone *zone, int64_t unix_ms)
{
    int interval = g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, unix_ms / MS_PER_S);
    return g_time_zone_get_offset(zone, interval) * MS_PER_S;
}

/* When the clocks change, some readings of the wall clock come twice and others never. */
static bool place_in_zone(int64_t wall_ms, GTimeZone *zone, int64_t *out_unix_ms, GError **error)
{
    int64_t before_ms = offset_at_ms(zone, wall_ms - 24 * MS_PER_HOUR);
    int64_t after_ms = offset_at_ms(zone, wall_ms + 24 * MS_PER_HOUR);
    bool is_before = offset_at_ms(zone, wall_ms - before_ms) == before_ms;
    bool is_after = offset_at_ms(zone, wall_ms - after_ms) == after_ms;
    if (before_ms != after_ms && is_before == is_after)
        return error_set(error, ERROR_INPUT, "the clocks change at that hour; " OFFSET_CURE);
    *out_unix_ms = wall_ms - (is_before ? before_ms : after_ms);
    return true;
}

bool date_parse(const char *text, int64_t *out_unix_ms, GError **error)
{
    /* Word processors put a narrow space before AM. */
    g_autofree char *plain = g_utf8_normalize(text, -1, G_NORMALIZE_NFKC);
    g_autoptr(GMatchInfo) match = match_any_form(g_strstrip(plain));
    if (!match)
        return error_set(error, ERROR_INPUT, "that is not a full date with a time of day; " CURE);
    int64_t wall_ms = 0;
    if (!read_wall_clock(match, &wall_ms, error))
        return false;
    g_autofree char *zone_name = part(match, "zone");
    g_autoptr(GTimeZone) zone = find_zone(zone_name);
    if (!zone)
        return error_set(error, ERROR_INPUT,
                         "the time zone \"%s\" is unknown or ambiguous; " OFFSET_CURE, zone_name);
    return place_in_zone(wall_ms, zone, out_unix_ms, error);
}

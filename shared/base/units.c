#include "shared/base/units.h"

#include "shared/base/translation.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Far above any real duration or size, and far below overflow. */
#define LARGEST_QUANTITY 1e14
#define LONGEST_TEXT 100 /* Each term's match checks all the rest, which is quadratic. */

typedef struct {
    const char *spellings; /* Each between spaces. */
    int64_t factor;
} Unit;

static const Unit time_units[] = {
    {" ms msec millisecond milliseconds ", 1},   {" s sec secs second seconds ", MS_PER_S},
    {" m min mins minute minutes ", MS_PER_MIN}, {" h hr hrs hour hours ", MS_PER_HOUR},
    {" d day days ", 24 * MS_PER_HOUR},          {0},
};

static const Unit size_units[] = {
    {" b byte bytes ", 1},
    {" k kb kib kilobytes ", KIB},
    {" m mb mib megabytes ", MIB},
    {" g gb gib gigabytes ", GIB},
    {0},
};

static int64_t unit_factor(const Unit *units, const char *spelling)
{
    g_autofree char *word = g_strconcat(" ", spelling, " ", NULL);
    while (units->spellings && !strstr(units->spellings, word))
        units++;
    return units->factor;
}

static double group_number(const GMatchInfo *match, int group)
{
    g_autofree char *digits = g_match_info_fetch(match, group);
    return digits ? g_ascii_strtod(g_strdelimit(digits, ",", '.'), NULL) : 0;
}

static bool to_whole(double quantity, int64_t *out)
{
    if (quantity > LARGEST_QUANTITY)
        return false;
    *out = (int64_t)(quantity + 0.5);
    return true;
}

/* A sum of terms such as "1h 30m". A comma is a decimal sign unless it could group thousands. */
static bool parse_terms(const char *text, const Unit *units, int64_t bare_factor, int64_t *out)
{
    if (strlen(text) > LONGEST_TEXT)
        return false;
    g_autoptr(GRegex) term = g_regex_new(
        "\\G\\s*([0-9]+(?:\\.[0-9]*|,[0-9]{1,2})?|\\.[0-9]+)\\s*([a-z]*)\\s*", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    double sum = 0;
    int end = 0;
    for (g_regex_match(term, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *spelling = g_match_info_fetch(match, 2);
        bool is_first = end == 0;
        g_match_info_fetch_pos(match, 0, NULL, &end);
        bool is_bare = is_first && !text[end] && !*spelling;
        int64_t factor = is_bare ? bare_factor : unit_factor(units, spelling);
        if (factor == 0)
            return false;
        sum += group_number(match, 1) * (double)factor;
    }
    return end > 0 && !text[end] && to_whole(sum, out);
}

static char *lower_case(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_ascii_strdown(valid, -1);
}

bool duration_parse(const char *text, int64_t bare_unit_ms, int64_t *out_ms)
{
    g_autofree char *lower = lower_case(text);
    g_autoptr(GRegex) clock =
        g_regex_new("^\\s*([0-9]+):([0-5][0-9])(?::([0-5][0-9](?:\\.[0-9]+)?))?\\s*$", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(clock, lower, 0, &match))
        return parse_terms(lower, time_units, bare_unit_ms, out_ms);
    double minutes = group_number(match, 1) * 60 + group_number(match, 2);
    return to_whole((minutes * 60 + group_number(match, 3)) * MS_PER_S, out_ms);
}

bool size_parse(const char *text, int64_t bare_unit_bytes, int64_t *out_bytes)
{
    g_autofree char *lower = lower_case(text);
    return parse_terms(lower, size_units, bare_unit_bytes, out_bytes);
}

G_GNUC_PRINTF(1, 2)
static Figure figure(const char *format, ...)
{
    Figure result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

Figure format_clock(int64_t ms)
{
    return figure("%s:%02d", format_clock_minutes(ms).text, (int)(ABS(ms) / MS_PER_S % 60));
}

Figure format_clock_minutes(int64_t ms)
{
    int64_t minutes = ABS(ms) / MS_PER_MIN;
    return figure("%s%" PRId64 ":%02d", ms < 0 ? "-" : "", minutes / 60, (int)(minutes % 60));
}

Figure format_seconds(int64_t ms)
{
    return figure(_("%.2f s"), (double)ms / MS_PER_S);
}

Figure format_limit(int64_t ms)
{
    return figure(_("%g s"), (double)ms / MS_PER_S);
}

Figure format_age(int64_t ms)
{
    if (ms < MS_PER_MIN)
        return figure(_("%d s"), (int)(MAX(ms, 0) / MS_PER_S));
    if (ms < 2 * MS_PER_HOUR)
        return figure(_("%d min"), (int)(ms / MS_PER_MIN));
    return figure(_("%d h"), (int)(ms / MS_PER_HOUR));
}

Figure format_size(int64_t bytes)
{
    if (bytes < KIB)
        return figure(_("%d B"), (int)bytes);
    int64_t unit = bytes < MIB ? KIB : MIB;
    int decimals = bytes % unit != 0 && bytes < 10 * unit;
    return figure("%.*f %s", decimals, (double)bytes / (double)unit,
                  unit == KIB ? _("KiB") : _("MiB"));
}

Figure format_local_time(int64_t unix_ms)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(unix_ms / MS_PER_S);
    g_autofree char *text = time ? g_date_time_format(time, "%F %T %Z") : NULL;
    return figure("%s", text ? text : "?");
}

int64_t now_mono_ms(void)
{
    return g_get_monotonic_time() / US_PER_MS;
}

Figure format_count(int64_t count)
{
    Figure figure;
    snprintf(figure.text, sizeof figure.text, "%" PRId64, count);
    return figure;
}

#include "shared/problem/comparison.h"

#include "shared/base/error.h"
#include "shared/base/text.h"

#include <math.h>

typedef enum {
    FLAG_CASE,
    FLAG_SPACE,
    FLAG_EXACT,
    FLAG_LINE,
    FLAG_PRESENTATION,
    FLAG_TOLERANCE,
    FLAG_ABSOLUTE_TOLERANCE,
    FLAG_RELATIVE_TOLERANCE,
    FLAG_COUNT,
} ComparisonFlag;

static const char *const flag_names[FLAG_COUNT] = {
    [FLAG_CASE] = "case_sensitive",
    [FLAG_SPACE] = "space_change_sensitive",
    [FLAG_EXACT] = "exact",
    [FLAG_LINE] = "line_sensitive",
    [FLAG_PRESENTATION] = "presentation_error",
    [FLAG_TOLERANCE] = "float_tolerance",
    [FLAG_ABSOLUTE_TOLERANCE] = "float_absolute_tolerance",
    [FLAG_RELATIVE_TOLERANCE] = "float_relative_tolerance",
};

static bool refuse_unknown_flag(const char *word, GError **error)
{
    g_autofree char *choices = text_list_choices(flag_names, FLAG_COUNT);
    return error_set(error, ERROR_INPUT, "the built-in checker has no flag \"%s\"; use %s", word,
                     choices);
}

static bool parse_tolerance(ComparisonFlag flag, const char *text, double *tolerance,
                            GError **error)
{
    const char *name = flag_names[flag];
    if (*tolerance >= 0)
        return error_set(error, ERROR_INPUT,
                         "%s sets a tolerance that is set already; keep only one of them", name);
    if (text_is_empty(text))
        return error_set(error, ERROR_INPUT, "%s needs a number; write it like %s 1e-6", name,
                         name);
    char *end = NULL;
    *tolerance = g_ascii_strtod(text, &end);
    if (*end || !isfinite(*tolerance) || *tolerance < 0)
        return error_set(error, ERROR_INPUT,
                         "%s is \"%s\", which is not a number of 0 or more; write it like 1e-6",
                         name, text);
    return true;
}

bool comparison_parse(char *const *arguments, Comparison *out, GError **error)
{
    *out = (Comparison){.absolute_tolerance = -1, .relative_tolerance = -1};
    for (; *arguments; arguments++) {
        int flag = text_index_of(*arguments, flag_names, FLAG_COUNT);
        if (flag < 0)
            return refuse_unknown_flag(*arguments, error);
        out->is_case_sensitive |= flag == FLAG_CASE || flag == FLAG_EXACT;
        out->is_space_sensitive |= flag == FLAG_SPACE || flag == FLAG_EXACT;
        out->is_line_sensitive |= flag == FLAG_LINE;
        out->has_presentation_error |= flag == FLAG_PRESENTATION;
        if (flag < FLAG_TOLERANCE)
            continue;
        const char *value = *++arguments;
        if (flag != FLAG_RELATIVE_TOLERANCE &&
            !parse_tolerance(flag, value, &out->absolute_tolerance, error))
            return false;
        if (flag != FLAG_ABSOLUTE_TOLERANCE &&
            !parse_tolerance(flag, value, &out->relative_tolerance, error))
            return false;
    }
    return true;
}

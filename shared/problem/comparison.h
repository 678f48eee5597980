/* How the built-in checker compares an output with the answer. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    bool is_case_sensitive;
    bool is_space_sensitive;
    bool is_line_sensitive;      /* Each token must be on the line that it has in the answer. */
    bool has_presentation_error; /* An output that is wrong only in white space is PE. */
    double absolute_tolerance;   /* Negative: none. */
    double relative_tolerance;   /* Negative: none. */
} Comparison;

/* From the flags of the ICPC default validator, as in {"float_tolerance", "1e-6", NULL},
 * and ours: exact, line_sensitive and presentation_error. */
bool comparison_parse(char *const *arguments, Comparison *out, GError **error);

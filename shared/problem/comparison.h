/* How the built-in checker compares an output with the answer. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    bool is_case_sensitive;
    bool is_space_sensitive;
    double absolute_tolerance; /* Negative: none. */
    double relative_tolerance; /* Negative: none. */
} Comparison;

/* From the flags of the ICPC default validator, as in {"float_tolerance", "1e-6", NULL}. */
bool comparison_parse(char *const *arguments, Comparison *out, GError **error);

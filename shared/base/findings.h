/* What is wrong with an organiser's files. Readers go on after a mistake, so all show at once. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef struct {
    Severity severity;
    char *message; /* "FILE:LINE: cause; cure" */
} Finding;

typedef struct {
    GPtrArray *all;       /* Finding, in the order found; only the first 1000 of each severity. */
    unsigned error_count; /* These two count them all. */
    unsigned warning_count;
} Findings;

Findings *findings_new(void);
void findings_free(Findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_free)

/* A NULL path or a line of 0 is left out of the message. */
void findings_add(Findings *findings, Severity severity, const char *path, unsigned line,
                  const char *format, ...) G_GNUC_PRINTF(5, 6);
#define findings_error(findings, ...) findings_add(findings, SEVERITY_ERROR, __VA_ARGS__)
#define findings_warn(findings, ...) findings_add(findings, SEVERITY_WARNING, __VA_ARGS__)

/* Prints them to standard error. False, with a count in *error, if any is an error. */
bool findings_report(const Findings *findings, GError **error);
/* The same, with a line for each mistake in *error, for a reader on another machine. */
bool findings_report_in_full(const Findings *findings, GError **error);

/* The one language for choosing runs, as in "problem:A,B verdict:rejected after:1:45". Every word
 * must hold, and commas mean "or". */
#pragma once

#include "shared/contest/verdict.h"

#include <glib.h>

#define FILTER_HELP                                                                            \
    "A filter is words that must all hold: run:12 team:LOGIN room:NAME problem:A lang:ID\n"    \
    "verdict:wa tester:NAME after:1:45 before:2:00. Commas mean \"or\". verdict:rejected is\n" \
    "any verdict but AC, and verdict:pending is none yet. version:old was judged before its\n" \
    "problem changed."

/* What a filter can ask about a run. Texts may be NULL. */
typedef struct {
    uint32_t run;
    const char *team; /* The login. */
    const char *room;
    const char *problem; /* The label. */
    const char *language;
    const char *tester;
    Verdict verdict;
    int64_t contest_ms;
    bool is_outdated;
} FilterSubject;

typedef struct Filter Filter;

Filter *filter_parse(const char *text, GError **error); /* No words at all match every run. */
void filter_free(Filter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Filter, filter_free)

/* The text of a filter whose words came as separate arguments. Caller frees. */
char *filter_join(char *const *words);

bool filter_matches(const Filter *filter, const FilterSubject *subject);

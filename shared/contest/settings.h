/* contest.yaml. */
#pragma once

#include "shared/base/findings.h"

#include <jansson.h>
#include <stdint.h>

/* The numbers of Scoring and ScoreMode travel in messages: add at the end. */
typedef enum {
    SCORING_ICPC,
    SCORING_IOI,
    SCORING_KIROV,
    SCORING_OLYMPIAD,
    SCORING_RUNTIME
} Scoring;

/* What a team is told of its run's tests. */
typedef enum { FEEDBACK_EVERY_TEST, FEEDBACK_FIRST_FAILURE, FEEDBACK_NONE } Feedback;

typedef enum {
    ROUNDING_FLOOR,
    ROUNDING_CEIL,
    ROUNDING_NEAREST,
    ROUNDING_SUM_THEN_FLOOR,
} TimeRounding;

typedef enum { TIE_BREAK_LAST_SOLVE, TIE_BREAK_NONE } TieBreak;

typedef enum { SCORE_MODE_BEST_SUBTASKS, SCORE_MODE_BEST, SCORE_MODE_LAST } ScoreMode;

typedef struct {
    char *name;
    int64_t start_unix_ms; /* 0: the jury starts the contest. */
    int64_t duration_ms;
    int64_t freeze_duration_ms; /* 0: no freeze. */
    int64_t penalty_min;
    Scoring scoring;
    bool has_compile_error_penalty;
    TimeRounding time_rounding;
    TieBreak tie_break;
    GStrv languages; /* NULL: all that the testers have. */
    uint32_t runs_per_minute;
    char *encoding; /* Of the roster, as iconv names it. */
    ScoreMode score_mode;
    uint32_t attempt_penalty; /* For kirov, in points. */
    Feedback feedback;
    uint32_t runs_per_problem; /* 0: no limit. */
    uint32_t gold_medals;
    uint32_t silver_medals;
    uint32_t bronze_medals;
    uint32_t group_winners;
    uint32_t tries_per_minute; /* 0: there are no free tries. */
    bool has_human_judging;
    bool binds_seats;
    GStrv print_command; /* Or NULL. */
    GStrv categories;
    GStrv stock_answers;
    unsigned languages_line; /* For messages. */
} Settings;

Settings *settings_new(void); /* The defaults, with an empty name. */
/* Never NULL: a key with a mistake keeps its default. */
Settings *settings_load(const char *path, Findings *findings);
/* Every setting under its key, as a text or a list of texts that contest.yaml could hold. */
json_t *settings_to_json(const Settings *settings);
Settings *settings_from_json(json_t *json, Findings *findings); /* Never NULL. */
void settings_free(Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_free)

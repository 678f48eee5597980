/* The one gate for secrets: all that leaves the broker for a person is made here, from what that
 * person's role may see in the present phase. A console is never sent something to hide.
 *
 * Messages start empty and are given what the audience may see, so a new field is secret until
 * someone decides otherwise. Each function gives NULL for what the audience may not know of. */
#pragma once

#include "broker/ledger/clarifications.h"
#include "broker/ledger/tasks.h"
#include "broker/scheduling/exercise.h"

typedef struct {
    Arena *arena;
    const Ledger *ledger;
    const Scheduler *scheduler;
    const Member *member;
} Audience;

/* Who stands at the gate for the reader of a file or a page with that view. It is in no roster. */
const Member *audience_reader(StandingsView view);

bool audience_is_jury(const Audience *audience);
bool audience_sees_problems(const Audience *audience);
bool audience_sees_tests(const Audience *audience); /* The jury does, and teams in the analysis. */

/* -1 alike for a problem that does not exist and one that is still secret. */
int audience_problem(const Audience *audience, const char *label, GError **error);

/* The languages that the audience may submit in, or as a tester must prove. They are loans. */
GPtrArray *audience_languages(const Audience *audience);

const Standings *audience_standings(const Audience *audience, const Wire__Look *look);

Wire__Contest *audience_contest(const Audience *audience, const Wire__Look *look);
Wire__Statement *audience_statement(const Audience *audience, uint32_t problem,
                                    const char *language);
bool audience_sees_file(const Audience *audience, const char *digest);
bool audience_sees_rows(const Audience *audience);
Wire__Row *audience_row(const Audience *audience, const Standings *standings, uint32_t team);
Wire__Clarification *audience_clarification(const Audience *audience,
                                            const Clarification *clarification);

bool audience_sees_run(const Audience *audience, const Run *run);
Wire__Run *audience_run(const Audience *audience, const Run *run);
/* The runs that it may see and that match as it sees them, on loan. The filter may be NULL. */
GPtrArray *audience_choose_runs(const Audience *audience, const Filter *filter);
Wire__RunDetail *audience_run_detail(const Audience *audience, const Run *run);

/* For an audience that may see the test. A digest may be empty. */
void audience_add_test_files(const Audience *audience, const char *name, const Digest *input,
                             const Digest *answer, Wire__TestResult *message);

/* Whether a try shows what the program wrote. */
bool audience_sees_streams(const Audience *audience, const Problem *problem);
Wire__RunDetail *audience_try(const Audience *audience, const Exercise *exercise);
Wire__Spread *audience_spread(const Audience *audience, const Exercise *exercise);

Wire__Task *audience_task(const Audience *audience, const Task *task);

Wire__Health *audience_health(const Audience *audience);
void audience_add_alerts(const Audience *audience, Wire__Health *health);
Wire__Account *audience_account(const Audience *audience, const Member *member);
/* The entries from this one on, or else those about the run. */
GPtrArray *audience_log(const Audience *audience, uint32_t first_entry, uint32_t run);
Wire__ProblemReport *audience_problem_report(const Audience *audience, uint32_t problem);
Wire__Ruling *audience_ruling(const Audience *audience, const Ruling *ruling);
char *audience_explanation(const Audience *audience, uint32_t team, uint32_t problem);
Wire__Rejudge *audience_rejudge(const Audience *audience, const Rejudge *rejudge);
/* With each run's verdicts, and the moves in the standings. */
Wire__Rejudge *audience_rejudge_preview(const Audience *audience, const Rejudge *rejudge);
Wire__Preview *audience_ruling_preview(const Audience *audience, Ruling *ruling);
/* The moves between one contest under two versions of its configuration. Only for the jury. */
Wire__Preview *audience_change_preview(Arena *arena, const Ledger *before, const Ledger *after);
Wire__Preview *audience_entry_preview(const Audience *audience,
                                      const Run *stamp); /* If accepted. */

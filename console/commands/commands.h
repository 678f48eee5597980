/* The commands that agon carries out itself. */
#pragma once

#include "shared/base/command.h"
#include "shared/contest/ruling.h"

extern const Command console_command;
extern const Command dashboard_command;
extern const Command logout_command;
extern const Command demo_command;
extern const Command doctor_command;
extern const Command resolver_command;

extern const Command problems_command;
extern const Command statement_command;
extern const Command submit_command;
extern const Command runs_command;
extern const Command standings_command;
extern const Command ask_command;
extern const Command messages_command;
extern const Command try_command;
extern const Command save_command;
extern const Command restore_command;
extern const Command print_command;
extern const Command call_command;
extern const Command languages_command;

/* The command line, or what it stands for if the program was called as LABEL-judge. Caller frees.
 */
GStrv judge_link_expand(char **argv);

extern const Command ruling_commands[RULING_KIND_COUNT];
extern const Command rulings_command;
extern const Command tasks_command;
extern const Command task_command;
extern const Command log_command;
extern const Command explain_command;
extern const Command status_command;
extern const Command dismiss_command;
extern const Command questions_command;
extern const Command claim_command;
extern const Command answer_command;
extern const Command announce_command;
extern const Command run_detail_command;
extern const Command rerun_command;
extern const Command reviews_command;
extern const Command review_command;
extern const Command submit_for_command;
extern const Command rejudge_command;
extern const Command rejudges_command;
extern const Command apply_rejudge_command;
extern const Command discard_rejudge_command;
extern const Command undo_rejudge_command;
extern const Command problem_command;
extern const Command reload_command;
extern const Command teams_command;
extern const Command add_account_command;
extern const Command reset_password_command;
extern const Command testers_command;

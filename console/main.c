#include "console/commands/commands.h"

#include "console/ui/descriptions.h"
#include "shared/base/translation.h"

#define SIBLING(program_name, command_name, text)                            \
    &(const Command)                                                         \
    {                                                                        \
        .name = (command_name), .summary = (text), .program = (program_name) \
    }

int main(int argc, char **argv)
{
    const Command *const listed[] = {
        &console_command,
        &demo_command,
        &problems_command,
        &statement_command,
        &languages_command,
        &try_command,
        &submit_command,
        &runs_command,
        &standings_command,
        &ask_command,
        &messages_command,
        &save_command,
        &restore_command,
        &print_command,
        &call_command,
        &logout_command,
        SIBLING("agon-broker", "init", "Write a small contest to edit"),
        SIBLING("agon-broker", "check", "Find mistakes in a contest's files"),
        SIBLING("agon-tester", "verify", "Judge the jury's solutions against their labels"),
        SIBLING("agon-tester", "judge", "Judge one solution on this machine"),
        SIBLING("agon-broker", "serve", "Run a contest"),
        SIBLING("agon-tester", "tester", "Judge a contest's runs on this machine"),
        SIBLING("agon-broker", "standby", "Keep a live copy of a contest on a second machine"),
        SIBLING("agon-broker", "promote", "Serve a copy in place of a broker that has died"),
        SIBLING("agon-broker", "backup", "Copy a contest, even while it runs"),
        SIBLING("agon-broker", "rehearse",
                "Try a contest with simulated teams and the real testers"),
        SIBLING("agon-broker", "export", "Write a contest's results to a file"),
        SIBLING("agon-broker", "kit", "Write the folders to copy to lab machines and testers"),
        SIBLING("agon-broker", "slips", "Write the passwords as slips to print"),
        SIBLING("agon-broker", "carry", "Take accounts from a practice round to the main round"),
        &doctor_command,
        &resolver_command,
        &dashboard_command,
        &status_command,
        &dismiss_command,
        &questions_command,
        &claim_command,
        &answer_command,
        &announce_command,
        &run_detail_command,
        &rerun_command,
        &reviews_command,
        &review_command,
        &submit_for_command,
        &rejudge_command,
        &rejudges_command,
        &apply_rejudge_command,
        &discard_rejudge_command,
        &undo_rejudge_command,
        &problem_command,
        &reload_command,
        &teams_command,
        &add_account_command,
        &reset_password_command,
        &testers_command,
        &tasks_command,
        &task_command,
        &log_command,
        &explain_command,
        &rulings_command,
    };
    const Command *commands[G_N_ELEMENTS(listed) + RULING_KIND_COUNT + 1] = {0};
    for (size_t i = 0; i + 1 < G_N_ELEMENTS(commands); i++)
        commands[i] =
            i < G_N_ELEMENTS(listed) ? listed[i] : &ruling_commands[i - G_N_ELEMENTS(listed)];
    descriptions_offer();
    translation_start();
    translation_switch(g_strcmp0(argv[1], "jury") != 0);
    g_auto(GStrv) words = judge_link_expand(argv);
    /* A copy, since handing over to another program rewrites it. */
    g_autofree char **line = g_memdup2(words, (g_strv_length(words) + 1) * sizeof *words);
    return command_main(commands, (int)g_strv_length(words), line);
}

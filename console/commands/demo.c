#include "console/client/words.h"
#include "console/commands/commands.h"
#include "console/commands/reports.h"
#include "console/commands/screen_host.h"
#include "console/demo/script.h"
#include "shared/base/child.h"
#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/contest/account.h"
#include "shared/wire/board_report.h"

#include <string.h>

#define PLAYER_LOGIN "you"
#define LIVE_PAUSE_MS (40 * MS_PER_S)

static GPtrArray *start_rivals(const DemoContest *stage, RivalStyle style, GError **error)
{
    g_autoptr(GPtrArray) rivals = g_ptr_array_new_with_free_func((GDestroyNotify)rival_free);
    for (guint i = 0; i < stage->accounts->len; i++) {
        const Account *account = stage->accounts->pdata[i];
        if (account->role != ROLE_TEAM || strcmp(account->login, PLAYER_LOGIN) == 0)
            continue;
        Rival *rival = script_start_rival(stage, account->login, rivals->len + 1, style, error);
        if (!rival)
            return NULL;
        g_ptr_array_add(rivals, rival);
    }
    return g_steal_pointer(&rivals);
}

/* Copies a solution into the current folder under the problem's label, as A.c or A-wrong.py. */
static bool hand_out(const DemoContest *stage, const Wire__ProblemSummary *problem,
                     SolutionKind kind, GError **error)
{
    g_autoptr(GPtrArray) paths = stage_solutions(stage, problem, kind);
    if (paths->len == 0)
        return true;
    const char *path = paths->pdata[0];
    g_autofree char *name = g_strconcat(problem->label, kind == SOLUTIONS_WRONG ? "-wrong" : "",
                                        strrchr(path, '.'), NULL);
    return file_copy(path, name, error);
}

static bool furnish_app(const DemoContest *stage, const char *app_dir, GError **error)
{
    if (!folder_make(app_dir, error))
        return false;
    if (chdir(app_dir) != 0)
        return error_from_errno(error, ERROR_UNAVAILABLE, app_dir);
    const Wire__Contest *contest = stage->jury->model->contest;
    /* The right ones last, since the console offers a problem's newest file. */
    for (size_t i = 0; i < contest->n_problems; i++)
        if (!hand_out(stage, contest->problems[i], SOLUTIONS_WRONG, error))
            return false;
    g_usleep(10 * US_PER_MS);
    for (size_t i = contest->n_problems; i-- > 0;)
        if (!hand_out(stage, contest->problems[i], SOLUTIONS_RIGHT, error))
            return false;
    return true;
}

static bool play_on_screen(const DemoContest *stage, GError **error)
{
    g_autofree char *app_dir = g_build_filename(stage->root, "desk", NULL);
    g_autoptr(Identity) team = stage_identity(stage, PLAYER_LOGIN, error);
    g_autoptr(Identity) jury = team ? stage_identity(stage, "admin", error) : NULL;
    if (!jury || !furnish_app(stage, app_dir, error))
        return false;
    g_autoptr(GPtrArray) rivals =
        start_rivals(stage, (RivalStyle){.pause_ms = LIVE_PAUSE_MS}, error);
    if (!rivals)
        return false;
    rival_ask(rivals->pdata[0], "A", "May the turtle give a ride with empty places on her shell?");
    g_autofree char *hint = g_strdup_printf(
        _("Press Enter to read A, then s and Enter to submit the sample solution A.c.\n"
          "Each problem has a right and a wrong sample, such as A-wrong.c. Your own\n"
          "files can go beside them, until you quit: %s"),
        app_dir);
    g_autofree char *jury_hint =
        g_strdup_printf("You are the jury now. Answer the question under 4, or open a run under 2\n"
                        "and press r to rejudge it. For an override, your password is %s",
                        account_find(stage->accounts, "admin")->password);
    Seat seats[] = {{team, hint}, {jury, jury_hint}};
    g_autofree char *state_root = g_build_filename(stage->root, "lockers", NULL);
    return screens_run(seats, G_N_ELEMENTS(seats), state_root, error);
}

static void print_verdict(const Wire__Run *run)
{
    print_result("Run %2u  %s  %-3s  %-26s %s", run->id, run->problem, verdict_code(run->verdict),
                 words_for_run(run).text, run->team_name);
}

static bool play_in_text(const DemoContest *stage, const bool *is_told_to_stop, GError **error)
{
    print_result("%s, played by simulated teams. In a terminal you would take part.\n",
                 stage->jury->model->contest->name);
    g_autoptr(GPtrArray) rivals =
        start_rivals(stage, (RivalStyle){.on_verdict = print_verdict}, error);
    if (!rivals)
        return false;
    g_autoptr(GError) failure = NULL;
    while (!*is_told_to_stop && !rivals_are_finished(rivals, &failure) &&
           link_state(stage->jury->link) == LINK_ONLINE)
        g_main_context_iteration(NULL, true);
    if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    if (!client_look(stage->jury, LOOK_AT_STANDINGS, error))
        return false;
    print_result("\nFinal standings");
    board_print(stage->jury->model->contest, stage->jury->model->standings);
    return true;
}

static bool run_demo(Invocation *invocation, GError **error)
{
    /* From the first to the last, so that no signal cuts the clearing up short. */
    const bool *is_told_to_stop = stop_signals_catch();
    g_autoptr(DemoContest) stage = stage_open(error);
    if (!stage || *is_told_to_stop)
        return stage != NULL;
    bool has_terminal = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    return has_terminal ? play_on_screen(stage, error)
                        : play_in_text(stage, is_told_to_stop, error);
}

const Command demo_command = {
    .name = "demo",
    .summary = "Play a sample contest on this machine",
    .about = "Plays a sample contest against simulated teams, in a temporary folder and on "
             "loopback.\nWithout a terminal, it prints their verdicts and the final standings.",
    .example = "agon demo",
    .run = run_demo,
};

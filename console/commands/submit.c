#include "console/actions.h"
#include "console/client.h"
#include "console/commands/commands.h"
#include "console/reports.h"
#include "console/submission.h"
#include "console/words.h"
#include "shared/base/error.h"
#include "shared/base/print.h"

#include <stdio.h>
#include <unistd.h>

static char *choose_problem(const Invocation *invocation, const Model *model, GError **error)
{
    if (invocation_has(invocation, "problem"))
        return g_strdup(invocation_option(invocation, "problem"));
    const Wire__Contest *contest = model->contest;
    if (contest->n_problems == 0) {
        error_set(error, ERROR_REFUSED, _("the contest has not started"));
        return NULL;
    }
    const Wire__ProblemSummary *guess = submission_guess_problem(model, invocation->arguments[0]);
    if (guess)
        return g_strdup(guess->label);

    const char *first = contest->problems[0]->label;
    const char *last = contest->problems[contest->n_problems - 1]->label;
    char typed[64];
    if (isatty(STDIN_FILENO) && fprintf(stderr, _("Problem (%s to %s): "), first, last) > 0 &&
        fgets(typed, sizeof typed, stdin))
        return g_strdup(g_strstrip(typed));
    error_set(error, ERROR_INPUT,
              _("the file's name does not tell the problem; add --problem with %s to %s"), first,
              last);
    return NULL;
}

static const char *choose_language(const Invocation *invocation, const Model *model,
                                   const Submission *submission, const char *label, GError **error)
{
    const Wire__ProblemSummary *problem = model_problem(model, label);
    if (problem && *problem->fixed_language)
        return problem->fixed_language;
    const Language *guess = submission_guess_language(submission, model);
    const char *named = invocation_option(invocation, "language");
    const Language *language =
        language_choose(model->languages, named || !guess ? named : guess->id, error);
    return language ? language->id : NULL;
}

static Wire__Reply *submit(const Invocation *invocation, Client *client, Submission *submission,
                           GError **error)
{
    g_autofree char *problem = choose_problem(invocation, client->model, error);
    if (!problem)
        return NULL;
    const char *language = choose_language(invocation, client->model, submission, problem, error);
    if (!language)
        return NULL;
    submission_choose(submission, problem, language);
    Wire__Reply *reply = link_call(client->link, submission->request, error);
    if (!reply && link_state(client->link) != LINK_ONLINE)
        g_prefix_error(error, _("no receipt came, so see `agon runs` before you send it again: "));
    return reply;
}

static void report_receipt(Invocation *invocation, const Model *model, const Wire__Receipt *receipt)
{
    const Wire__Run *run = receipt->run;
    const Wire__ProblemSummary *problem = model_problem(model, run->problem);
    if (invocation->json)
        json_object_update_new(invocation->json, run_to_json(run));
    else if (problem && *problem->fixed_language)
        print_result(_("Run %u received for problem %s."), run->id, run->problem);
    else
        print_result(_("Run %u received: %s for problem %s, in %s."), run->id, run->file_name,
                     run->problem, model_language_name(model, run->language));
    if (receipt->repeats_run)
        print_note(_("warning: this is the same source as run %u"), receipt->repeats_run);
    if (run->counting == WIRE__COUNTING__LATE) {
        print_note(_("The contest is over: this run is late, and does not count."));
        invocation->exit_status = ERROR_REFUSED;
    }
    if (run->counting == WIRE__COUNTING__BY_JURY)
        print_note(_("This run was sent as %s; it does not count."), run->team);
    if (run->counting == WIRE__COUNTING__PRACTICE)
        print_note(_("The contest is over: this run is practice, and does not count."));
}

static void print_subtasks(const Model *model, const Wire__Run *run)
{
    const Wire__ProblemSummary *problem = model_problem(model, run->problem);
    for (size_t i = 0; i < model_count_subtasks(model, run); i++)
        print_result(_("Subtask %zu: %s of %s"), i + 1, format_score(run->subtask_scores[i]).text,
                     format_score(problem->subtasks[i]->full_score).text);
}

static bool await_verdict(Invocation *invocation, Client *client, uint32_t id, GError **error)
{
    g_autoptr(Wire__Reply) reply =
        link_call(client->link, action_get_run(client->arena, id, ANSWER_WHEN_DONE), error);
    if (!reply) {
        g_prefix_error(error, _("run %u is safe and will be judged, but now: "), id);
        return false;
    }
    const Wire__RunDetail *detail = reply->run;
    int status = verdict_exit_status(detail->run->verdict);
    invocation->exit_status = MAX(invocation->exit_status, status);
    if (invocation->json) {
        json_object_update_new(invocation->json, run_to_json(detail->run));
        json_object_set_new(invocation->json, "compiler_output",
                            json_text(detail->compiler_output));
        return true;
    }
    if (detail->run->verdict == VERDICT_CE)
        print_result("%s", detail->compiler_output);
    print_result("%s: %s", verdict_code(detail->run->verdict),
                 words_for_result(client->model, detail->run).text);
    print_subtasks(client->model, detail->run);
    return true;
}

static bool run_submit(Invocation *invocation, GError **error)
{
    g_autoptr(Submission) submission =
        submission_read((const char *const *)invocation->arguments, error);
    g_autoptr(Client) client =
        submission ? client_open_and_look(invocation, LOOK_AT_CONTEST, error) : NULL;
    g_autoptr(Wire__Reply) reply = client ? submit(invocation, client, submission, error) : NULL;
    if (!reply)
        return false;
    report_receipt(invocation, client->model, reply->receipt);
    return !invocation_has(invocation, "wait") ||
           await_verdict(invocation, client, reply->receipt->run->id, error);
}

const Command submit_command = {
    .name = "submit",
    .usage = "FILE…",
    .summary = N_("Submit a solution"),
    .about = N_("Submits a solution. A file or a folder named after the problem, as in c.cpp or "
                "C/main.py,\nneeds no options."),
    .example = "agon submit c.cpp --wait",
    .options =
        (const Option[]){
            {"problem", "LABEL", N_("Instead of the one that the file's name suggests")},
            {"language", "ID", N_("Instead of the one that its ending suggests")},
            {"wait", NULL, N_("Wait for the verdict, not just the receipt")},
            {0},
        },
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
    .has_json = true,
    .run = run_submit,
};

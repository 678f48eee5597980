#include "console/client/actions.h"
#include "console/client/client.h"
#include "console/client/submission.h"
#include "console/client/words.h"
#include "console/commands/commands.h"
#include "console/commands/reports.h"
#include "console/contestant/sources.h"
#include "console/ui/panes/try_report.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define REPORT_COLUMNS 80
#define PROGRESS_MS 200
#define JUDGE_LINK_ENDING "-judge"

static char *choose_problem(const Invocation *invocation, const Model *model, GError **error)
{
    const Wire__Contest *contest = model->contest;
    if (contest->n_problems == 0) {
        error_set(error, ERROR_REFUSED, _("the contest has not started"));
        return NULL;
    }
    if (invocation_has(invocation, "problem"))
        return g_strdup(invocation_option(invocation, "problem"));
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

static Submission *read_folder(const Model *model, const char *folder, const char *label,
                               GError **error)
{
    g_auto(GStrv) paths = sources_for_problem(model, folder, model_problem(model, label));
    if (paths[0])
        return submission_read((const char *const *)paths, error);
    error_set(error, ERROR_INPUT, _("the folder has no file for problem %s"), label);
    return NULL;
}

static bool names_folder(const Invocation *invocation)
{
    return !invocation->arguments[1] && g_file_test(invocation->arguments[0], G_FILE_TEST_IS_DIR);
}

/* A folder's files are known only with the problem, so for a folder *submission is NULL at first.
 */
static bool choose(const Invocation *invocation, const Model *model, Submission **submission,
                   GError **error)
{
    g_autofree char *problem = choose_problem(invocation, model, error);
    if (problem && !model_problem(model, problem)) {
        error_set(error, ERROR_INPUT, _("there is no problem \"%s\"; see agon problems"), problem);
        return false;
    }
    if (problem && !*submission)
        *submission = read_folder(model, invocation->arguments[0], problem, error);
    const char *language = problem && *submission
                               ? choose_language(invocation, model, *submission, problem, error)
                               : NULL;
    if (!language)
        return false;
    submission_choose(*submission, model_problem(model, problem), language);
    if (submission_has_binary(*submission) && !submission_has_utf16(*submission))
        print_note(_("warning: this is not a text file"));
    return true;
}

/* A mistake in the files is told before the broker is looked for. The caller frees both. */
static Client *prepare(const Invocation *invocation, Submission **out_submission, GError **error)
{
    if (!names_folder(invocation)) {
        *out_submission = submission_read((const char *const *)invocation->arguments, error);
        if (!*out_submission)
            return NULL;
    }
    g_autoptr(Client) client = client_open_and_look(invocation, LOOK_AT_CONTEST, error);
    return client && choose(invocation, client->model, out_submission, error)
               ? g_steal_pointer(&client)
               : NULL;
}

static Wire__Reply *submit(Client *client, const Submission *submission, GError **error)
{
    Wire__Reply *reply = client_submit(client, submission->request, error);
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

/* Tells each stage that it sees on one line of the terminal, which it leaves blank. */
static Wire__Reply *follow_run(Client *client, uint32_t id, GError **error)
{
    const Wire__Request *request = action_get_run(client->arena, id, ANSWER_AT_ONCE);
    for (;;) {
        g_autoptr(Wire__Reply) reply = link_call(client->link, request, error);
        if (!reply || reply->run->run->stage == WIRE__STAGE__JUDGED) {
            print_progress("");
            return g_steal_pointer(&reply);
        }
        print_progress(words_for_run(reply->run->run).text);
        g_usleep(PROGRESS_MS * US_PER_MS);
    }
}

static bool await_verdict(Invocation *invocation, Client *client, uint32_t id, GError **error)
{
    g_autoptr(Wire__Reply) reply =
        isatty(STDERR_FILENO)
            ? follow_run(client, id, error)
            : link_call(client->link, action_get_run(client->arena, id, ANSWER_WHEN_DONE), error);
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
    Phrase result = words_for_result(client->model, detail->run);
    print_toned(result.tone, "%s: %s", verdict_code(detail->run->verdict), result.text);
    print_subtasks(client->model, detail->run);
    return true;
}

static bool run_submit(Invocation *invocation, GError **error)
{
    g_autoptr(Submission) submission = NULL;
    g_autoptr(Client) client = prepare(invocation, &submission, error);
    g_autoptr(Wire__Reply) reply = client ? submit(client, submission, error) : NULL;
    if (!reply)
        return false;
    report_receipt(invocation, client->model, reply->receipt);
    return !invocation_has(invocation, "wait") ||
           await_verdict(invocation, client, reply->receipt->run->id, error);
}

const Command submit_command = {
    .name = "submit",
    .usage = N_("FILE…"),
    .summary = N_("Submit a solution"),
    .about =
        N_("Submits a solution. A file or a folder named after the problem, as in c.cpp or "
           "C/main.py,\nneeds no options. A folder in place of FILE stands for the sources in it."),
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

static json_t *excerpt_to_json(const Wire__Excerpt *excerpt)
{
    if (!excerpt)
        return json_null();
    g_autofree char *text = g_utf8_make_valid(
        excerpt->head.len ? (const char *)excerpt->head.data : "", (gssize)excerpt->head.len);
    return json_string(text);
}

/* A program that only compiled has earned no verdict. */
static Verdict verdict_of_try(const Wire__RunDetail *result)
{
    return try_ran_nothing(result) ? VERDICT_NONE : result->run->verdict;
}

static json_t *try_to_json(const Wire__RunDetail *result)
{
    json_t *tests = json_array();
    for (size_t i = 0; i < result->n_tests; i++) {
        const Wire__TestResult *test = result->tests[i];
        json_array_append_new(
            tests, json_pack("{ss? sI sI so so so so so}", "verdict", verdict_code(test->verdict),
                             "cpu_ms", (json_int_t)test->cpu_ms, "memory_kib",
                             (json_int_t)test->memory_kib, "message", json_text(test->message),
                             "input", excerpt_to_json(test->input), "expected",
                             excerpt_to_json(test->answer), "output", excerpt_to_json(test->output),
                             "errors", excerpt_to_json(test->errors)));
    }
    return json_pack("{ss? so so}", "verdict", verdict_code(verdict_of_try(result)),
                     "compiler_output", json_text(result->compiler_output), "tests", tests);
}

static void print_try(const Wire__Submit *asked, const Wire__RunDetail *result)
{
    g_autoptr(Page) page = page_new(REPORT_COLUMNS);
    try_write_report(page, asked, result);
    print_page(page);
    Phrase outcome = try_outcome(asked, result);
    print_toned(outcome.tone, "%s.", outcome.text);
    if (result->run->verdict == VERDICT_AC)
        print_note(_("This was only a try. To make it count, use agon submit."));
}

static bool run_try(Invocation *invocation, GError **error)
{
    const char *path = invocation_option(invocation, "input");
    g_autoptr(GBytes) input = path ? file_read(path, MAX_TRY_INPUT_BYTES, error) : NULL;
    g_autoptr(Submission) submission = NULL;
    g_autoptr(Client) client = !path || input ? prepare(invocation, &submission, error) : NULL;
    const Wire__Request *request = client ? submission_as_try(submission, input) : NULL;
    g_autoptr(Wire__Reply) reply = request ? link_call(client->link, request, error) : NULL;
    if (!reply)
        return false;
    invocation->exit_status =
        try_ran_nothing(reply->run) ? ERROR_REFUSED : verdict_exit_status(reply->run->run->verdict);
    if (invocation->json)
        json_object_update_new(invocation->json, try_to_json(reply->run));
    else
        print_try(request->try_run, reply->run);
    return true;
}

const Command try_command = {
    .name = "try",
    .usage = N_("FILE…"),
    .summary = N_("Try a solution on the samples or on your own input, for free"),
    .example = "agon try c.cpp --input my-test.txt",
    .options =
        (const Option[]){
            {"problem", "LABEL", N_("Instead of the one that the file's name suggests")},
            {"language", "ID", N_("Instead of the one that its ending suggests")},
            {"input", "FILE", N_("Run it on this, instead of the samples")},
            {0},
        },
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
    .has_json = true,
    .run = run_try,
};

GStrv judge_link_expand(char **argv)
{
    g_autofree char *label = g_path_get_basename(argv[0]);
    if (!g_str_has_suffix(label, JUDGE_LINK_ENDING))
        return g_strdupv(argv);
    label[strlen(label) - strlen(JUDGE_LINK_ENDING)] = '\0';
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, argv[0], "submit", "--wait", "--problem", label, NULL);
    g_strv_builder_addv(words, (const char **)argv + 1);
    bool names_file = false;
    for (char **word = argv + 1; *word; word++)
        names_file |= **word != '-' && !g_str_equal(word[-1], "--language");
    if (!names_file)
        g_strv_builder_add(words, ".");
    return g_strv_builder_end(words);
}

/* Reruns, human judging and a run in a team's name, from a shell. */
#include "console/client/submission.h"
#include "console/commands/commands.h"
#include "console/commands/listing.h"
#include "console/commands/reports.h"
#include "console/jury/actions.h"
#include "console/jury/effects.h"
#include "console/jury/spread.h"
#include "shared/base/error.h"
#include "shared/base/print.h"

static json_t *spread_to_json(const Wire__Spread *spread)
{
    json_t *reruns = json_array();
    for (size_t i = 0; i < spread->n_reruns; i++) {
        const Wire__Run *run = spread->reruns[i]->run;
        json_array_append_new(
            reruns, json_pack("{so ss? so sI sI}", "tester", json_text(run->tester), "verdict",
                              verdict_code(run->verdict), "failed_test",
                              listing_number(run->failed_test), "cpu_ms", (json_int_t)run->cpu_ms,
                              "memory_kib", (json_int_t)run->memory_kib));
    }
    return json_pack("{so}", "reruns", reruns);
}

static bool run_rerun(Invocation *invocation, GError **error)
{
    uint32_t run = 0;
    uint32_t times = USUAL_RERUN_TIMES;
    if (!listing_parse_id(invocation->arguments[0], "a run's number", &run, error) ||
        !invocation_count(invocation, "times", 1, MAX_RERUN_TIMES, &times, error))
        return false;
    g_autoptr(GPtrArray) testers = invocation_values(invocation, "tester");
    g_ptr_array_add(testers, NULL);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Wire__Reply) reply =
        listing_call(invocation, action_rerun(arena, run, times, (char **)testers->pdata), error);
    if (!reply)
        return false;
    g_autoptr(Page) page = page_new(LISTING_COLUMNS);
    spread_write(page, reply->spread);
    listing_show(invocation, spread_to_json(reply->spread), page);
    return true;
}

const Command rerun_command = {
    .name = "jury rerun",
    .usage = "RUN",
    .summary = "Run a run again, unscored, and print the spread",
    .example = "agon jury rerun 125 --times 10 --tester tester1 --tester tester2",
    .options =
        (const Option[]){{"times", "N", "On each tester; 5 unless given"},
                         {"tester", "LOGIN", "Where; may be repeated. Else whichever is free"},
                         {0}},
    .least_arguments = 1,
    .most_arguments = 1,
    .has_json = true,
    .run = run_rerun,
};

static bool run_reviews(Invocation *invocation, GError **error)
{
    static const ListingColumn columns[] = {
        {"Run", "run", SHOWN_AS_NUMBER},
        {"At", "contest_time_ms", SHOWN_AS_CLOCK},
        {"Team", "team", SHOWN_AS_TEXT},
        {"Problem", "problem", SHOWN_AS_TEXT},
        {"Advice", "advice", SHOWN_AS_TEXT},
        {"Claimed by", "claimed_by", SHOWN_AS_TEXT},
        {0},
    };
    g_autoptr(Client) client = client_open_as_jury(invocation, error);
    if (!client || !client_look_at_runs(client, "verdict:pending", error))
        return false;
    json_t *rows = json_array();
    for (guint i = 0; i < client->model->runs->len; i++) {
        const Wire__Run *run = client->model->runs->pdata[i];
        if (run->stage != WIRE__STAGE__IN_REVIEW)
            continue;
        json_t *row = run_to_json(run);
        json_object_update_new(row, json_pack("{ss? so}", "advice", verdict_code(run->advice),
                                              "claimed_by", listing_text(run->claimed_by)));
        json_array_append_new(rows, row);
    }
    listing_report(invocation, "runs", rows, columns, "No run waits for a judge.");
    return true;
}

const Command reviews_command = {
    .name = "jury reviews",
    .summary = "List the runs that wait for a judge's verdict",
    .example = "agon jury reviews",
    .has_json = true,
    .run = run_reviews,
};

static bool run_review(Invocation *invocation, GError **error)
{
    uint32_t run = 0;
    if (!listing_parse_id(invocation->arguments[0], "a run's number", &run, error))
        return false;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Wire__Reply) reply = listing_call(invocation, action_review(arena, run), error);
    if (reply)
        listing_tell(invocation, run_to_json(reply->run->run), "Run %u: %s.", reply->run->run->id,
                     words_for_run(reply->run->run).text);
    return reply != NULL;
}

const Command review_command = {
    .name = "jury review",
    .usage = "RUN",
    .summary = "Confirm the tester's verdict on a run that waits",
    .about = "Under human judging, lets the team have the tester's verdict. For another verdict,\n"
             "use `agon jury override`.",
    .example = "agon jury review 125",
    .least_arguments = 1,
    .most_arguments = 1,
    .has_json = true,
    .run = run_review,
};

static bool choose_for(const Invocation *invocation, const Model *model, Submission *submission,
                       GError **error)
{
    const char *label = invocation_option(invocation, "problem");
    const Wire__ProblemSummary *problem =
        label ? model_problem(model, label)
              : submission_guess_problem(model, invocation->arguments[1]);
    if (!problem)
        return error_set(error, ERROR_INPUT, "add --problem with one of the contest's labels");
    const char *named = invocation_option(invocation, "language");
    const Language *guess = submission_guess_language(submission, model);
    const Language *language =
        *problem->fixed_language
            ? NULL
            : language_choose(model->languages, named || !guess ? named : guess->id, error);
    submission_choose(submission, problem, language ? language->id : problem->fixed_language);
    return language || *problem->fixed_language;
}

static bool preview_entry(Invocation *invocation, Client *client, const Wire__Submit *submit,
                          GError **error)
{
    g_autoptr(Wire__Reply) reply =
        link_call(client->link, action_preview_entry(client->arena, submit), error);
    if (!reply)
        return false;
    const Wire__Preview *preview = reply->preview;
    g_autoptr(Page) page = page_new(LISTING_COLUMNS);
    page_write(page, STYLE_PLAIN, "Nothing has been submitted.");
    effects_write_entry(page, client->model, preview, SIZE_MAX);
    listing_show(invocation,
                 json_pack("{sb so}", "preview", true, "moves",
                           moves_to_json(preview->moves, preview->n_moves, AS_DONE)),
                 page);
    return true;
}

static bool run_submit_for(Invocation *invocation, GError **error)
{
    const char *time = invocation_option(invocation, "at");
    const char *reason = invocation_option(invocation, "reason");
    int64_t contest_ms = 0;
    bool is_preview = invocation_has(invocation, "preview");
    if (!time || !(reason || is_preview) || !duration_parse(time, 0, &contest_ms))
        return error_set(error, ERROR_INPUT, "add --at with a time like 1:20, and --reason TEXT");
    g_autoptr(Submission) submission =
        submission_read((const char *const *)invocation->arguments + 1, error);
    g_autoptr(Client) client =
        submission ? client_open_and_look(invocation, LOOK_AT_CONTEST, error) : NULL;
    if (!client || !choose_for(invocation, client->model, submission, error))
        return false;
    action_submit_for(submission->arena, submission->request, invocation->arguments[0], contest_ms,
                      reason);
    if (is_preview)
        return preview_entry(invocation, client, submission->request->submit, error);
    g_autoptr(Wire__Reply) reply = link_call(client->link, submission->request, error);
    if (!reply)
        return false;
    const Wire__Run *run = reply->receipt->run;
    listing_tell(invocation, run_to_json(run), "Run %u received: %s for problem %s, as %s at %s.",
                 run->id, run->file_name, run->problem, run->team,
                 format_clock(run->contest_ms).text);
    return true;
}

const Command submit_for_command = {
    .name = "jury submit",
    .usage = "TEAM FILE…",
    .summary = "Submit a solution for a team, at a stated time",
    .example = "agon jury submit team07 c.cpp --at 1:20 --reason 'No network'",
    .options =
        (const Option[]){
            {"at", "TIME", "The contest time at which it counts as sent"},
            {"reason", "TEXT", "Why; it is kept in the log"},
            {"problem", "LABEL", "Instead of the one that the file's name suggests"},
            {"language", "ID", "Instead of the one that its ending suggests"},
            PREVIEW_OPTION,
            {0},
        },
    .least_arguments = 2,
    .most_arguments = ANY_NUMBER,
    .has_json = true,
    .run = run_submit_for,
};

/* One run in full from a shell, and saving its parts. */
#include "console/ui/panes/run_detail.h"
#include "console/commands/commands.h"
#include "console/commands/listing.h"
#include "console/commands/reports.h"
#include "console/jury/actions.h"
#include "console/jury/run_parts.h"
#include "console/ui/panes/excerpt.h"
#include "console/ui/panes/run_pane.h"
#include "console/ui/panes/source_diff.h"
#include "shared/base/error.h"
#include "shared/base/print.h"

static json_t *tests_to_json(const Wire__RunDetail *detail)
{
    json_t *tests = json_array();
    for (size_t i = 0; i < detail->n_tests; i++) {
        const Wire__TestResult *test = detail->tests[i];
        json_array_append_new(
            tests,
            json_pack("{sI so ss? sI sI sI so}", "test", (json_int_t)test->test + 1, "name",
                      json_text(test->name), "verdict", verdict_code(test->verdict), "cpu_ms",
                      (json_int_t)test->cpu_ms, "wall_ms", (json_int_t)test->wall_ms, "memory_kib",
                      (json_int_t)test->memory_kib, "message", listing_text(test->message)));
    }
    return tests;
}

static json_t *history_to_json(const Wire__RunDetail *detail)
{
    json_t *history = json_array();
    for (size_t i = 0; i < detail->n_history; i++) {
        const Wire__PastJudging *past = detail->history[i];
        json_array_append_new(
            history,
            json_pack("{ss? so so sI so sb}", "verdict", verdict_code(past->verdict), "failed_test",
                      listing_number(past->failed_test), "tester", json_text(past->tester),
                      "contest_time_ms", (json_int_t)past->contest_ms, "rejudge",
                      listing_number(past->rejudge), "current", past->is_current));
    }
    return history;
}

static void fill_json(json_t *json, const Wire__RunDetail *detail, const GPtrArray *parts)
{
    json_t *names = json_array();
    for (guint i = 0; i < parts->len; i++)
        json_array_append_new(names, json_text(((const RunPart *)parts->pdata[i])->asset.name));
    json_object_update_new(json, run_to_json(detail->run));
    json_object_update_new(
        json, json_pack("{so ss? so so so so so so}", "tester", listing_text(detail->run->tester),
                        "advice", verdict_code(detail->run->advice), "compiler_output",
                        json_text(detail->compiler_output), "fault", listing_text(detail->fault),
                        "tests", tests_to_json(detail), "history", history_to_json(detail), "log",
                        log_to_json(detail->log, detail->n_log), "parts", names));
}

static void print_run(const Model *model, const Wire__RunDetail *detail, const GPtrArray *parts)
{
    const Wire__Run *run = detail->run;
    const Wire__TestResult *failed = run_failed_test(detail);
    g_autoptr(Page) page = page_new(LISTING_COLUMNS);
    page_write(page, STYLE_PLAIN, "Run %u, %s on %s at %s: %s\n", run->id, run->team, run->problem,
               format_clock(run->contest_ms).text, words_for_result(model, run).text);
    run_write_remarks(page, detail);
    page->indent = 0;
    page_rule(page, "Tests");
    run_detail_write_tests(page, detail);
    if (failed && (failed->verdict == VERDICT_WA || failed->verdict == VERDICT_PE)) {
        excerpt_write_titles(page, "Expected", "The team's output");
        excerpt_write_difference(page, failed->answer, failed->output, NULL);
    }
    page_rule(page, "History");
    run_detail_write_history(page, detail);
    page->indent = 0;
    page_rule(page, "Parts for --save");
    for (guint i = 0; i < parts->len; i++)
        page_write(page, STYLE_PLAIN, "%s ", ((const RunPart *)parts->pdata[i])->asset.name);
    print_page(page);
}

/* Gives its path. */
static char *save_part(Client *client, const RunPart *part, const char *folder, GError **error)
{
    g_autoptr(Download) download = run_part_begin(part, folder, error);
    while (download && !download_is_done(download)) {
        g_autoptr(Wire__Reply) reply =
            link_call(client->link, download_request(download, client->arena), error);
        if (!reply || !download_take(download, reply, error))
            return NULL;
    }
    return download ? g_strdup(download->path) : NULL;
}

static bool save_parts(Client *client, const GPtrArray *parts, const char *wanted,
                       const char *folder, json_t *saved, GError **error)
{
    bool has_found = false;
    for (guint i = 0; i < parts->len; i++) {
        const RunPart *part = parts->pdata[i];
        if (!g_str_equal(wanted, "all") && !g_pattern_match_simple(wanted, part->asset.name))
            continue;
        g_autofree char *path = save_part(client, part, folder, error);
        if (!path)
            return false;
        json_array_append_new(saved, json_pack("{so}", "path", json_text(path)));
        has_found = true;
    }
    return has_found ||
           error_set(error, ERROR_INPUT,
                     "the run has no part \"%s\"; without --save, they are listed", wanted);
}

static bool save_wanted(Invocation *invocation, Client *client, uint32_t run,
                        const GPtrArray *parts, GError **error)
{
    static const ListingColumn columns[] = {{"Saved", "path", SHOWN_AS_TEXT}, {0}};
    g_autoptr(GPtrArray) wanted = invocation_values(invocation, "save");
    const char *into = invocation_option(invocation, "into");
    g_autofree char *folder = into ? g_strdup(into) : run_parts_folder(run);
    json_t *saved = json_array();
    bool is_fine = true;
    for (guint i = 0; is_fine && i < wanted->len; i++)
        is_fine = save_parts(client, parts, wanted->pdata[i], folder, saved, error);
    listing_report(invocation, "saved", saved, columns, "Nothing is saved.");
    return is_fine;
}

/* Leaves *out NULL if there is none. */
static bool get_previous(Client *client, const Wire__Run *run, Wire__Reply **out, GError **error)
{
    g_autofree char *team = g_strconcat("team:", run->team, NULL);
    g_autofree char *filter = filter_join((char *[]){team, NULL});
    if (!client_look_at_runs(client, filter, error))
        return false;
    const Wire__Run *previous = source_diff_previous(client->model, run);
    if (previous)
        *out = link_call(client->link, action_get_run(client->arena, previous->id, ANSWER_AT_ONCE),
                         error);
    return !previous || *out;
}

static bool run_run(Invocation *invocation, GError **error)
{
    uint32_t id = 0;
    if (!listing_parse_id(invocation->arguments[0], "a run's number", &id, error))
        return false;
    g_autoptr(Client) client = client_open(invocation, error);
    g_autoptr(Wire__Reply) own =
        client ? link_call(client->link, action_get_run(client->arena, id, ANSWER_AT_ONCE), error)
               : NULL;
    g_autoptr(Wire__Reply) previous = NULL;
    if (!own || !get_previous(client, own->run->run, &previous, error))
        return false;
    g_autoptr(GPtrArray) parts = run_parts_new(own->run, previous ? previous->run : NULL);
    bool saves = invocation_has(invocation, "save");
    if (invocation->json)
        fill_json(invocation->json, own->run, parts);
    else if (!saves)
        print_run(client->model, own->run, parts);
    return !saves || save_wanted(invocation, client, id, parts, error);
}

const Command run_detail_command = {
    .name = "jury run",
    .usage = "RUN",
    .summary = "Print a run's tests and history, or save its parts",
    .example = "agon jury run 125 --save 'test-*.in' --save main.cpp",
    .options =
        (const Option[]){
            {"save", "PART", "A part's name, a pattern with *, or all; nothing is overwritten"},
            {"into", "FOLDER", "Instead of run-NUMBER"},
            {0},
        },
    .least_arguments = 1,
    .most_arguments = 1,
    .has_json = true,
    .run = run_run,
};

/* Reading the problems from a shell. */
#include "console/actions.h"
#include "console/client.h"
#include "console/commands/commands.h"
#include "shared/base/print.h"

static json_t *problems_to_json(const Wire__Contest *contest)
{
    json_t *problems = json_array();
    for (size_t i = 0; i < contest->n_problems; i++) {
        const Wire__ProblemSummary *problem = contest->problems[i];
        json_array_append_new(problems,
                              json_pack("{so so sI sI}", "label", json_text(problem->label), "name",
                                        json_text(problem->name), "time_limit_ms",
                                        (json_int_t)problem->limits->time_ms, "memory_kib",
                                        (json_int_t)problem->limits->memory_kib));
    }
    return problems;
}

static void print_problems(const Wire__Contest *contest)
{
    g_autoptr(Table) table = table_new();
    table_add_column(table, "", ALIGN_LEFT);
    table_add_column(table, "Problem", ALIGN_LEFT);
    table_add_column(table, "Time", ALIGN_RIGHT);
    table_add_column(table, "Memory", ALIGN_RIGHT);
    for (size_t i = 0; i < contest->n_problems; i++) {
        const Wire__ProblemSummary *problem = contest->problems[i];
        table_add_cell(table, "%s", problem->label);
        table_add_cell(table, "%s", problem->name);
        table_add_cell(table, "%s", format_limit(problem->limits->time_ms).text);
        table_add_cell(table, "%s", format_size(problem->limits->memory_kib * KIB).text);
    }
    table_print(table);
}

static bool run_problems(Invocation *invocation, GError **error)
{
    g_autoptr(Client) client = client_open_and_look(LOOK_AT_CONTEST, error);
    if (!client)
        return false;
    const Wire__Contest *contest = client->model->contest;
    if (invocation->json)
        json_object_set_new(invocation->json, "problems", problems_to_json(contest));
    else if (contest->n_problems)
        print_problems(contest);
    else
        print_note("The contest has not started.");
    return true;
}

const Command problems_command = {
    .name = "problems",
    .summary = "List the problems",
    .example = "agon problems",
    .has_json = true,
    .run = run_problems,
};

static char *sample_text(const Wire__Excerpt *excerpt)
{
    return g_strndup(excerpt->head.len ? (const char *)excerpt->head.data : "", excerpt->head.len);
}

static bool run_statement(Invocation *invocation, GError **error)
{
    g_autoptr(Client) client = client_open(error);
    g_autoptr(Wire__Reply) reply =
        client ? link_call(client->link,
                           action_get_statement(client->arena, invocation->arguments[0]), error)
               : NULL;
    if (!reply)
        return false;
    const Wire__Statement *statement = reply->statement;
    json_t *samples = invocation->json ? json_array() : NULL;
    if (samples)
        json_object_update_new(invocation->json,
                               json_pack("{so so so}", "problem", json_text(statement->problem),
                                         "text", json_text(statement->text), "samples", samples));
    else
        print_result("%s", statement->text);
    for (size_t i = 0; i < statement->n_samples; i++) {
        g_autofree char *input = sample_text(statement->samples[i]->input);
        g_autofree char *answer = sample_text(statement->samples[i]->answer);
        if (samples)
            json_array_append_new(samples, json_pack("{so so}", "input", json_text(input), "answer",
                                                     json_text(answer)));
        else
            print_result("Sample %zu, input:\n%s\nSample %zu, output:\n%s", i + 1, input, i + 1,
                         answer);
    }
    return true;
}

const Command statement_command = {
    .name = "statement",
    .usage = "PROBLEM",
    .summary = "Print a problem's statement and samples",
    .example = "agon statement A | less",
    .least_arguments = 1,
    .most_arguments = 1,
    .has_json = true,
    .run = run_statement,
};

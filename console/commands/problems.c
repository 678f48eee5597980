/* Reading the problems from a shell. */
#include "console/client/actions.h"
#include "console/client/client.h"
#include "console/client/download.h"
#include "console/commands/commands.h"
#include "console/commands/reports.h"
#include "console/contestant/samples.h"
#include "console/ui/panes/booklet.h"
#include "shared/base/error.h"
#include "shared/base/print.h"

#define PROSE_COLUMNS 80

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
    table_add_column(table, _("Problem"), ALIGN_LEFT);
    table_add_column(table, _("Time"), ALIGN_RIGHT);
    table_add_column(table, _("Memory"), ALIGN_RIGHT);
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
    g_autoptr(Client) client = client_open_and_look(invocation, LOOK_AT_CONTEST, error);
    if (!client)
        return false;
    const Wire__Contest *contest = client->model->contest;
    if (invocation->json)
        json_object_set_new(invocation->json, "problems", problems_to_json(contest));
    else if (contest->n_problems)
        print_problems(contest);
    else
        print_note(_("The contest has not started."));
    return true;
}

const Command problems_command = {
    .name = "problems",
    .summary = N_("List the problems"),
    .example = "agon problems",
    .has_json = true,
    .run = run_problems,
};

static char *sample_text(const Wire__Excerpt *excerpt)
{
    return g_strndup(excerpt->head.len ? (const char *)excerpt->head.data : "", excerpt->head.len);
}

static json_t *statement_to_json(const Wire__Statement *statement)
{
    json_t *samples = json_array();
    for (size_t i = 0; i < statement->n_samples; i++) {
        g_autofree char *input = sample_text(statement->samples[i]->input);
        g_autofree char *answer = sample_text(statement->samples[i]->answer);
        json_array_append_new(
            samples, json_pack("{so so}", "input", json_text(input), "answer", json_text(answer)));
    }
    json_t *languages = json_array();
    for (size_t i = 0; i < statement->n_languages; i++)
        json_array_append_new(languages, json_text(statement->languages[i]));
    json_t *attachments = json_array();
    for (size_t i = 0; i < statement->n_attachments; i++)
        json_array_append_new(attachments, json_text(statement->attachments[i]->name));
    return json_pack("{so so so so so so}", "problem", json_text(statement->problem), "text",
                     json_text(statement->text), "samples", samples, "language",
                     json_text(statement->language), "languages", languages, "attachments",
                     attachments);
}

static void print_statement(const Wire__ProblemSummary *problem, const Wire__Statement *statement)
{
    g_autoptr(Page) prose = page_new(PROSE_COLUMNS);
    page_write(prose, STYLE_PLAIN, "%s  %s · %s · %s\n\n", problem->label, problem->name,
               format_limit(model_limits(problem).time_ms).text,
               format_size(model_limits(problem).memory_kib * KIB).text);
    booklet_write_text(prose, problem, statement);
    print_page(prose);
    g_autoptr(Page) samples = page_new(G_MAXINT);
    booklet_write_samples(samples, problem, statement);
    print_page(samples);
}

static bool save_attachment(Client *client, const Wire__Asset *asset, const char *folder,
                            GError **error)
{
    g_autoptr(Download) download = download_new(asset, folder, error);
    if (!download || !client_download(client, download, error))
        return false;
    print_note(_("Saved %s"), download->path);
    return true;
}

static bool save_files(Client *client, const Wire__Statement *statement, const char *folder,
                       GError **error)
{
    g_autofree char *outcome = folder_make(folder, error)
                                   ? samples_save(model_problem(client->model, statement->problem),
                                                  statement, folder, error)
                                   : NULL;
    if (!outcome)
        return false;
    print_note("%s", outcome);
    for (size_t i = 0; i < statement->n_attachments; i++)
        if (!save_attachment(client, statement->attachments[i], folder, error))
            return false;
    return true;
}

static void note_languages(const Wire__Statement *statement)
{
    g_autofree const char **names = g_new(const char *, statement->n_languages);
    for (size_t i = 0; i < statement->n_languages; i++)
        names[i] = words_for_language(statement->languages[i]);
    g_autofree char *choices = text_list_choices(names, statement->n_languages);
    print_note(_("Language: %s. --language takes %s."), words_for_language(statement->language),
               choices);
}

static void note_more(const Wire__Statement *statement)
{
    if (statement->n_languages > 1)
        note_languages(statement);
    if (statement->n_attachments > 0)
        print_note(ngettext("It has %zu attachment; --save DIR saves the files.",
                            "It has %zu attachments; --save DIR saves the files.",
                            statement->n_attachments),
                   statement->n_attachments);
}

static bool run_statement(Invocation *invocation, GError **error)
{
    g_autoptr(Client) client = client_open_and_look(invocation, LOOK_AT_CONTEST, error);
    if (!client)
        return false;
    Wire__Request *request = action_get_statement(client->arena, invocation->arguments[0]);
    if (invocation_has(invocation, "language"))
        request->get_statement->language =
            arena_text(client->arena, invocation_option(invocation, "language"));
    g_autoptr(Wire__Reply) reply = link_call(client->link, request, error);
    if (!reply)
        return false;
    const Wire__ProblemSummary *problem = model_problem(client->model, reply->statement->problem);
    if (!problem)
        return error_set(error, ERROR_UNAVAILABLE, _("the problems have just changed; try again"));
    const char *folder = invocation_option(invocation, "save");
    if (invocation->json) {
        json_object_update_new(invocation->json, statement_to_json(reply->statement));
    } else if (!folder) {
        print_statement(problem, reply->statement);
        note_more(reply->statement);
    }
    return !folder || save_files(client, reply->statement, folder, error);
}

const Command statement_command = {
    .name = "statement",
    .usage = N_("PROBLEM"),
    .summary = N_("Print a problem's statement and samples"),
    .example = "agon statement A | less",
    .options =
        (const Option[]){
            {"language", "CODE", N_("As in en or pt-BR, instead of the locale's")},
            {"save", "DIR",
             N_("Save the samples and the attachments there instead; nothing is overwritten")},
            {0},
        },
    .least_arguments = 1,
    .most_arguments = 1,
    .has_json = true,
    .run = run_statement,
};

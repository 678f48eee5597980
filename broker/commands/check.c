#include "broker/commands/commands.h"
#include "shared/base/print.h"
#include "shared/base/text.h"
#include "shared/base/units.h"
#include "shared/contest/account.h"
#include "shared/package/contest_files.h"
#include "shared/package/package.h"
#include "shared/package/prepared.h"

static json_t *teams_to_json(const GPtrArray *accounts)
{
    json_t *teams = json_array();
    for (guint i = 0; i < accounts->len; i++) {
        const Account *team = accounts->pdata[i];
        if (team->role == ROLE_TEAM)
            json_array_append_new(
                teams,
                json_pack("{so so so so so so sb}", "login", json_text(team->login), "name",
                          json_text(team->name), "organization", json_text(team->organization),
                          "group", json_text(team->group), "room", json_text(team->room), "seat",
                          json_text(team->seat), "ranked", team->is_ranked));
    }
    return teams;
}

/* A limit of 0 is still to be computed. */
static json_t *limit_to_json(int64_t limit)
{
    return limit ? json_integer(limit) : json_null();
}

static json_t *problem_to_json(const Problem *problem)
{
    g_autofree char *pending = problem->pending ? pending_describe(problem->pending) : NULL;
    return json_pack("{so so so so so si so}", "label", json_text(problem->label), "name",
                     json_text(problem->name), "id", json_text(problem->id), "time_limit_ms",
                     limit_to_json(problem->limits.time_ms), "memory_kib",
                     limit_to_json(problem->limits.memory_kib), "tests", (int)problem->tests->len,
                     "pending", json_text(pending));
}

static json_t *findings_to_json(const GPtrArray *all_problems, const Findings *findings)
{
    json_t *problems = json_array();
    for (guint i = 0; i < all_problems->len; i++)
        json_array_append_new(problems, problem_to_json(all_problems->pdata[i]));
    json_t *messages[] = {[SEVERITY_WARNING] = json_array(), [SEVERITY_ERROR] = json_array()};
    for (guint i = 0; i < findings->all->len; i++) {
        const Finding *finding = findings->all->pdata[i];
        json_array_append_new(messages[finding->severity], json_text(finding->message));
    }
    return json_pack("{so so so}", "problems", problems, "warnings", messages[SEVERITY_WARNING],
                     "mistakes", messages[SEVERITY_ERROR]);
}

static json_t *contest_to_json(const ContestFiles *files)
{
    const Settings *settings = files->settings;
    return json_pack("{so so sI so}", "name", json_text(settings->name), "start_unix_ms",
                     settings->start_unix_ms ? json_integer(settings->start_unix_ms) : json_null(),
                     "duration_ms", (json_int_t)settings->duration_ms, "teams",
                     teams_to_json(files->accounts));
}

static const char *describe_checker(const Problem *problem)
{
    if (problem->kind == KIND_INTERACTIVE)
        return "interactor";
    if (problem->kind == KIND_RUNNER)
        return "runner";
    return problem->validators->len ? "its own" : "built in";
}

static void print_problems(const GPtrArray *problems)
{
    g_autoptr(Table) table = table_new();
    table_add_column(table, "", ALIGN_LEFT);
    table_add_column(table, "Problem", ALIGN_LEFT);
    table_add_column(table, "Time", ALIGN_RIGHT);
    table_add_column(table, "Memory", ALIGN_RIGHT);
    table_add_column(table, "Tests", ALIGN_RIGHT);
    table_add_column(table, "Solutions", ALIGN_RIGHT);
    table_add_column(table, "Checker", ALIGN_LEFT);
    for (guint i = 0; i < problems->len; i++) {
        const Problem *problem = problems->pdata[i];
        const Limits *limits = &problem->limits;
        table_add_cell(table, "%s", problem->label);
        table_add_cell(table, "%s", problem->name);
        table_add_cell(table, "%s", limits->time_ms ? format_limit(limits->time_ms).text : "?");
        table_add_cell(table, "%s",
                       limits->memory_kib ? format_size(limits->memory_kib * KIB).text : "?");
        table_add_cell(table, "%u", problem->tests->len);
        table_add_cell(table, "%u", problem->solutions->len);
        table_add_cell(table, "%s", describe_checker(problem));
    }
    table_print(table);
}

static void print_pending(const GPtrArray *problems)
{
    const char *heading = "\nStill to be computed, which agon serve does by itself:\n";
    for (guint i = 0; i < problems->len; i++) {
        const Problem *problem = problems->pdata[i];
        if (!problem->pending)
            continue;
        g_autofree char *pending = pending_describe(problem->pending);
        print_result("%s  %s: %s", heading, problem->label, pending);
        heading = "";
    }
}

static void print_contest(const ContestFiles *files)
{
    const Settings *settings = files->settings;
    unsigned team_count = 0;
    for (guint i = 0; i < files->accounts->len; i++)
        team_count += ((const Account *)files->accounts->pdata[i])->role == ROLE_TEAM;
    print_result("%s: %u team%s, %s long, from %s\n", settings->name, team_count,
                 text_plural(team_count), format_clock(settings->duration_ms).text,
                 settings->start_unix_ms ? format_local_time(settings->start_unix_ms).text
                                         : "when the jury starts it");
}

/* What the broker would find ready, in state/ or left by agon verify. */
static void fold_results(const char *path, const GPtrArray *problems, Findings *findings)
{
    g_autofree char *contests_dir = prepared_dir_of_contest(path);
    g_autofree char *users_dir = prepared_dir_of_user();
    for (guint i = 0; i < problems->len; i++) {
        g_autoptr(GError) error = NULL;
        if (!prepared_apply(contests_dir, problems->pdata[i], &error) ||
            !prepared_apply(users_dir, problems->pdata[i], &error))
            findings_error(findings, NULL, 0, "%s", error->message);
        pending_give_up_statements(problems->pdata[i], findings);
    }
}

/* The folder is NULL for a single package. */
static bool report(Invocation *invocation, const ContestFiles *files, const GPtrArray *problems,
                   Findings *findings, GError **error)
{
    fold_results(invocation->arguments[0], problems, findings);
    bool is_sound = findings_report(findings, error);
    if (invocation->json) {
        if (files)
            json_object_update_new(invocation->json, contest_to_json(files));
        json_object_update_new(invocation->json, findings_to_json(problems, findings));
    } else if (is_sound) {
        if (files)
            print_contest(files);
        print_problems(problems);
        print_pending(problems);
        print_result("\nNo mistakes found.");
    }
    return is_sound;
}

static GPtrArray *load_package(const char *path, Findings *findings)
{
    g_autoptr(GPtrArray) languages = contest_files_languages(path, findings);
    g_autoptr(GPtrArray) entries = problem_entries_find(path, findings);
    GPtrArray *problems = g_ptr_array_new_with_free_func((GDestroyNotify)problem_free);
    Problem *problem = problem_entry_load(entries->pdata[0], languages, findings);
    if (problem)
        g_ptr_array_add(problems, problem);
    return problems;
}

static bool run_check(Invocation *invocation, GError **error)
{
    const char *path = invocation->arguments[0];
    g_autoptr(Findings) findings = findings_new();
    if (package_is_at(path) && !contest_files_are_at(path)) {
        g_autoptr(GPtrArray) problems = load_package(path, findings);
        return report(invocation, NULL, problems, findings, error);
    }
    g_autoptr(ContestFiles) files = contest_files_load(path, findings);
    return report(invocation, files, files->problems, findings, error);
}

const Command check_command = {
    .name = "check",
    .usage = "DIR",
    .about = "Reads a contest folder, or a single problem's package, and reports every mistake in "
             "it.\nIt runs nothing.",
    .example = "agon check my-contest",
    .least_arguments = 1,
    .most_arguments = 1,
    .has_json = true,
    .run = run_check,
};

#include "broker/commands/commands.h"
#include "shared/base/print.h"
#include "shared/base/text.h"
#include "shared/base/units.h"
#include "shared/contest/account.h"
#include "shared/package/contest_folder.h"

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

static json_t *problem_to_json(const Problem *problem)
{
    return json_pack("{so so so sI sI si}", "label", json_text(problem->label), "name",
                     json_text(problem->name), "id", json_text(problem->id), "time_limit_ms",
                     (json_int_t)problem->limits.time_ms, "memory_kib",
                     (json_int_t)problem->limits.memory_kib, "tests", (int)problem->tests->len);
}

static void fill_json(json_t *json, const ContestFolder *folder, const Findings *findings)
{
    json_t *problems = json_array();
    for (guint i = 0; i < folder->problems->len; i++)
        json_array_append_new(problems, problem_to_json(folder->problems->pdata[i]));
    json_t *messages[] = {[SEVERITY_WARNING] = json_array(), [SEVERITY_ERROR] = json_array()};
    for (guint i = 0; i < findings->all->len; i++) {
        const Finding *finding = findings->all->pdata[i];
        json_array_append_new(messages[finding->severity], json_text(finding->message));
    }
    const Settings *settings = folder->settings;
    json_object_update_new(
        json,
        json_pack("{so so sI so so so so}", "name", json_text(settings->name), "start_unix_ms",
                  settings->start_unix_ms ? json_integer(settings->start_unix_ms) : json_null(),
                  "duration_ms", (json_int_t)settings->duration_ms, "teams",
                  teams_to_json(folder->accounts), "problems", problems, "warnings",
                  messages[SEVERITY_WARNING], "mistakes", messages[SEVERITY_ERROR]));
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
        table_add_cell(table, "%s", problem->label);
        table_add_cell(table, "%s", problem->name);
        table_add_cell(table, "%s", format_limit(problem->limits.time_ms).text);
        table_add_cell(table, "%s", format_size(problem->limits.memory_kib * KIB).text);
        table_add_cell(table, "%u", problem->tests->len);
        table_add_cell(table, "%u", problem->solutions->len);
        table_add_cell(table, "%s", problem->validators->len ? "its own" : "built in");
    }
    table_print(table);
}

static void print_summary(const ContestFolder *folder)
{
    const Settings *settings = folder->settings;
    unsigned team_count = 0;
    for (guint i = 0; i < folder->accounts->len; i++)
        team_count += ((const Account *)folder->accounts->pdata[i])->role == ROLE_TEAM;
    print_result("%s: %u team%s, %s long, from %s\n", settings->name, team_count,
                 text_plural(team_count), format_clock(settings->duration_ms).text,
                 settings->start_unix_ms ? format_local_time(settings->start_unix_ms).text
                                         : "when the jury starts it");
    print_problems(folder->problems);
    print_result("\nNo mistakes found.");
}

static bool run_check(Invocation *invocation, GError **error)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(ContestFolder) folder = contest_folder_load(invocation->arguments[0], findings);
    bool is_sound = findings_report(findings, error);
    if (invocation->json)
        fill_json(invocation->json, folder, findings);
    else if (is_sound)
        print_summary(folder);
    return is_sound;
}

const Command check_command = {
    .name = "check",
    .usage = "DIR",
    .about = "Reads a contest folder and reports every mistake in it. It runs nothing.",
    .example = "agon check my-contest",
    .least_arguments = 1,
    .most_arguments = 1,
    .has_json = true,
    .run = run_check,
};

/* The Overview, the Log and a problem's report, from a shell. */
#include "console/commands/commands.h"
#include "console/commands/listing.h"
#include "console/jury/actions.h"
#include "console/jury/names.h"
#include "shared/base/print.h"

static json_t *alert_to_json(const Wire__Alert *alert)
{
    bool is_outage = alert->kind == WIRE__ALERT_KIND__ROOM_OUTAGE;
    return json_pack("{so ss so so so so so so so so}", "key", listing_text(alert->key), "kind",
                     alert_kind_name(alert->kind), "text", json_text(alert->text), "problem",
                     listing_text(alert->problem), "test", listing_number(alert->test), "run",
                     listing_number(alert->run), "room", listing_text(alert->room), "team",
                     listing_text(alert->team), "outage_ms",
                     is_outage ? json_integer(alert_outage_ms(alert)) : json_null(), "over",
                     is_outage ? json_boolean(alert->is_over) : json_null());
}

static void report_standbys(Invocation *invocation, const Wire__Health *health)
{
    static const ListingColumn columns[] = {{"Standby", "address", SHOWN_AS_TEXT},
                                            {"Online", "online", SHOWN_AS_TEXT},
                                            {"Behind by", "lag_ms", SHOWN_AS_CLOCK},
                                            {0}};
    json_t *rows = json_array();
    for (size_t i = 0; i < health->n_standbys; i++) {
        const Wire__Standby *standby = health->standbys[i];
        json_array_append_new(rows, json_pack("{so sb sI}", "address", json_text(standby->address),
                                              "online", standby->is_online, "lag_ms",
                                              (json_int_t)standby->lag_ms));
    }
    listing_report(invocation, "standbys", rows, columns, "There is no standby.");
}

/* A judge error has no key, since it is not dismissed: it goes once it is dealt with. */
static void add_judge_errors(json_t *rows, const Model *model)
{
    for (guint i = 0; i < model->runs->len; i++) {
        const Wire__Run *run = model->runs->pdata[i];
        if (run->counting == WIRE__COUNTING__IGNORED)
            continue;
        g_autofree char *text =
            g_strdup_printf("Run %u on %s ended in a judge error.", run->id, run->problem);
        Wire__Alert alert = WIRE__ALERT__INIT;
        alert.text = text;
        alert.problem = run->problem;
        alert.run = run->id;
        json_t *row = alert_to_json(&alert);
        json_object_set_new(row, "kind", json_string("judge-error"));
        json_array_append_new(rows, row);
    }
}

static bool report_alerts(Invocation *invocation, Client *client, GError **error)
{
    static const ListingColumn columns[] = {
        {"Alert", "key", SHOWN_AS_TEXT}, {"", "text", SHOWN_AS_TEXT}, {0}};
    const Wire__Health *health = client->model->health;
    json_auto_t *rows = json_array();
    for (size_t i = 0; i < health->n_alerts; i++) {
        Wire__Alert alert = *health->alerts[i];
        /* Where the text is the key, the table has it once. */
        if (!invocation->json && g_str_equal(alert.key, alert.text))
            alert.key = (char *)"";
        json_array_append_new(rows, alert_to_json(&alert));
    }
    if (!client_look_at_runs(client, "verdict:je", error))
        return false;
    add_judge_errors(rows, client->model);
    listing_report(invocation, "alerts", json_incref(rows), columns, "There is no alert.");
    return true;
}

static bool report_queue(Invocation *invocation, Client *client, GError **error)
{
    if (!client_look_at_runs(client, "verdict:pending", error))
        return false;
    QueueCounts backlog = {0};
    for (guint i = 0; i < client->model->runs->len; i++)
        backlog_count(&backlog, client->model->runs->pdata[i]);
    listing_tell(invocation,
                 json_pack("{s{sI sI sI}}", "queue", "testing", (json_int_t)backlog.testing,
                           "waiting", (json_int_t)backlog.queued, "in_review",
                           (json_int_t)backlog.in_review),
                 "Runs being judged: %u. Waiting for a tester: %u; for a judge: %u.",
                 backlog.testing, backlog.queued, backlog.in_review);
    return true;
}

static bool run_status(Invocation *invocation, GError **error)
{
    g_autoptr(Client) client = client_open_as_jury(invocation, error);
    if (!client)
        return false;
    const Wire__Contest *contest = client->model->contest;
    const Wire__Health *health = client->model->health;
    listing_tell(
        invocation,
        json_pack("{ss sb sI sI sI sI}", "phase", phase_words(contest->phase), "paused",
                  contest->is_paused, "contest_time_ms", (json_int_t)contest->now_contest_ms,
                  "duration_ms", (json_int_t)contest->duration_ms, "teams",
                  (json_int_t)health->team_count, "teams_online", (json_int_t)health->teams_online),
        "%s, %s of %s. Teams online: %u of %u.",
        contest->is_paused ? "Paused" : phase_words(contest->phase),
        format_clock(CLAMP(contest->now_contest_ms, 0, contest->duration_ms)).text,
        format_clock(contest->duration_ms).text, health->teams_online, health->team_count);
    report_standbys(invocation, health);
    return report_alerts(invocation, client, error) && report_queue(invocation, client, error);
}

const Command status_command = {
    .name = "jury status",
    .summary = "Print the clock, the standbys, the alerts and the queue",
    .example = "agon jury status",
    .has_json = true,
    .run = run_status,
};

static bool run_dismiss(Invocation *invocation, GError **error)
{
    const char *key = invocation->arguments[0];
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Wire__Reply) reply =
        listing_call(invocation, action_dismiss_alert(arena, key), error);
    if (reply)
        listing_tell(invocation, json_pack("{so}", "dismissed", json_text(key)),
                     "The alert is dismissed.");
    return reply != NULL;
}

const Command dismiss_command = {
    .name = "jury dismiss",
    .usage = "ALERT",
    .summary = "Dismiss an alert that `agon jury status` lists",
    .about = "Dismisses an alert that `agon jury status` lists. ALERT is the key in the first\n"
             "column, or the alert's whole text if that column is empty.",
    .example = "agon jury dismiss 'outage 1'",
    .least_arguments = 1,
    .most_arguments = 1,
    .has_json = true,
    .run = run_dismiss,
};

static bool run_log(Invocation *invocation, GError **error)
{
    static const ListingColumn columns[] = {
        {"At", "contest_time_ms", SHOWN_AS_CLOCK},
        {"Who", "author", SHOWN_AS_TEXT},
        {"What", "action", SHOWN_AS_TEXT},
        {"Why", "reason", SHOWN_AS_TEXT},
        {0},
    };
    g_autoptr(Client) client = client_open_as_jury(invocation, error);
    if (!client)
        return false;
    const GPtrArray *log = client->model->log;
    listing_report(invocation, "log", log_to_json((Wire__LogEntry **)log->pdata, log->len), columns,
                   "Nothing has been done yet.");
    return true;
}

const Command log_command = {
    .name = "jury log",
    .summary = "Print who did what, when and why",
    .example = "agon jury log",
    .has_json = true,
    .run = run_log,
};

static void report_tests(Invocation *invocation, const Wire__ProblemReport *report)
{
    static const ListingColumn columns[] = {
        {"Test", "test", SHOWN_AS_NUMBER},
        {"Name", "name", SHOWN_AS_TEXT},
        {"Teams that failed it", "failed_teams", SHOWN_AS_NUMBER},
        {"Runs", "failed_runs", SHOWN_AS_NUMBER},
        {0},
    };
    json_t *rows = json_array();
    for (size_t i = 0; i < report->n_tests; i++) {
        const Wire__TestTally *test = report->tests[i];
        json_array_append_new(rows, json_pack("{sI so sI sI}", "test", (json_int_t)i + 1, "name",
                                              json_text(test->name), "failed_teams",
                                              (json_int_t)test->team_count, "failed_runs",
                                              (json_int_t)test->run_count));
    }
    listing_report(invocation, "tests", rows, columns, "It has no tests.");
}

static bool run_problem(Invocation *invocation, GError **error)
{
    g_autoptr(Client) client = client_open_and_look(invocation, LOOK_AT_CONTEST, error);
    g_autoptr(Wire__Reply) reply =
        client
            ? link_call(client->link,
                        action_get_problem_report(client->arena, invocation->arguments[0]), error)
            : NULL;
    if (!reply)
        return false;
    const Wire__ProblemReport *report = reply->problem_report;
    const Wire__ProblemSummary *problem = model_problem(client->model, report->problem);
    Wire__Limits limits = problem ? model_limits(problem) : (Wire__Limits)WIRE__LIMITS__INIT;
    bool is_held = problem && problem->is_held;
    listing_tell(
        invocation,
        json_pack("{so so sb sI sI sI}", "problem", json_text(report->problem), "version",
                  json_text(report->version), "held", is_held, "time_limit_ms",
                  (json_int_t)limits.time_ms, "memory_limit_kib", (json_int_t)limits.memory_kib,
                  "outdated", (json_int_t)report->outdated_count),
        "%s, version %.12s: %s, %s%s. Runs judged on another version: %u.", report->problem,
        report->version, format_limit(limits.time_ms).text,
        format_size(limits.memory_kib * KIB).text, is_held ? ", HELD" : "", report->outdated_count);
    report_tests(invocation, report);
    return true;
}

const Command problem_command = {
    .name = "jury problem",
    .usage = "LABEL",
    .summary = "Print a problem's version, and how often each test fails",
    .example = "agon jury problem C",
    .least_arguments = 1,
    .most_arguments = 1,
    .has_json = true,
    .run = run_problem,
};

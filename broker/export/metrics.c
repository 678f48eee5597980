#include "broker/export/metrics.h"

#include "shared/base/text.h"

#include <inttypes.h>

static const int64_t wait_bounds_ms[WAIT_BUCKET_COUNT] = {100,  250,   500,   1000,   2500,
                                                          5000, 15000, 60000, 300000, INT64_MAX};

static void count_wait(RunFigures *figures, int64_t wait_ms)
{
    size_t bucket = 0;
    while (wait_ms > wait_bounds_ms[bucket])
        bucket++;
    figures->waits[bucket]++;
    figures->waits_ms += wait_ms;
}

void metrics_count_runs(RunFigures *figures, const Ledger *ledger, const Member *member)
{
    for (guint i = 0; i < member->runs->len; i++) {
        const Run *run = member->runs->pdata[i];
        Wire__Stage stage = run_stage(ledger, run);
        figures->by_stage[stage]++;
        figures->judge_error_count += run->result.outcome.verdict == VERDICT_JE &&
                                      run_ruled_attempt(ledger, run).verdict == VERDICT_JE;
        if (run->result.judging)
            count_wait(figures, run->wait_ms);
        else if (stage != WIRE__STAGE__JUDGED)
            figures->oldest_wait_ms =
                MAX(figures->oldest_wait_ms, ledger->now_unix_ms - run->received_unix_ms);
    }
}

typedef struct {
    GString *text;
    const char *name; /* Of the family being written. */
} Exposition;

static void start_family(Exposition *out, const char *name, const char *type, const char *help)
{
    out->name = name;
    g_string_append_printf(out->text, "# HELP agon_%s %s\n# TYPE agon_%s %s\n", name, help, name,
                           type);
}

/* Without a label, the text is not used. */
static void add_sample(Exposition *out, const char *suffix, const char *label, const char *text,
                       double value)
{
    g_string_append_printf(out->text, "agon_%s%s", out->name, suffix);
    if (label) {
        g_autofree char *line = text_defuse(text, -1, TEXT_ONE_LINE);
        g_autoptr(GString) escaped = g_string_new(line);
        g_string_replace(escaped, "\\", "\\\\", 0);
        g_string_replace(escaped, "\"", "\\\"", 0);
        g_string_append_printf(out->text, "{%s=\"%s\"}", label, escaped->str);
    }
    g_string_append_printf(out->text, " %.15g\n", value);
}

static void add_gauge(Exposition *out, const char *name, const char *help, double value)
{
    start_family(out, name, "gauge", help);
    add_sample(out, "", NULL, NULL, value);
}

static double seconds_of(int64_t ms)
{
    return (double)ms / MS_PER_S;
}

static void add_queue(Exposition *out, const RunFigures *figures)
{
    static const char *const stages[] = {[WIRE__STAGE__QUEUED] = "queued",
                                         [WIRE__STAGE__COMPILING] = "compiling",
                                         [WIRE__STAGE__TESTING] = "testing",
                                         [WIRE__STAGE__JUDGED] = "judged",
                                         [WIRE__STAGE__IN_REVIEW] = "in_review"};
    start_family(out, "runs", "gauge", "Runs, by how far their first judging has come.");
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++)
        add_sample(out, "", "stage", stages[i], (double)figures->by_stage[i]);
    add_gauge(out, "judge_errors", "Runs that stand with a judge error.",
              (double)figures->judge_error_count);
    add_gauge(out, "oldest_wait_seconds", "How long the oldest run without a verdict has waited.",
              seconds_of(figures->oldest_wait_ms));
}

static void add_waits(Exposition *out, const RunFigures *figures)
{
    start_family(out, "verdict_wait_seconds", "histogram",
                 "From a run's arrival to its first verdict.");
    uint64_t count = 0;
    for (size_t i = 0; i < WAIT_BUCKET_COUNT; i++) {
        Figure bound = {"+Inf"};
        if (wait_bounds_ms[i] != INT64_MAX)
            g_snprintf(bound.text, sizeof bound.text, "%g", seconds_of(wait_bounds_ms[i]));
        count += figures->waits[i];
        add_sample(out, "_bucket", "le", bound.text, (double)count);
    }
    add_sample(out, "_sum", NULL, NULL, seconds_of(figures->waits_ms));
    add_sample(out, "_count", NULL, NULL, (double)count);
}

static uint32_t count_online(const Wire__Tester *tester)
{
    return tester->is_online;
}

static uint32_t count_slots(const Wire__Tester *tester)
{
    bool is_working = tester->is_online && !tester->is_withdrawn && !tester->is_drained;
    return is_working && tester->offer ? tester->offer->slots : 0;
}

static uint32_t count_runs(const Wire__Tester *tester)
{
    return (uint32_t)tester->n_runs;
}

static uint32_t count_judged(const Wire__Tester *tester)
{
    return tester->judged_count;
}

/* Machines that share an account are added up, since a label may come only once. */
static void add_testers(Exposition *out, const Wire__Health *health,
                        uint32_t (*count)(const Wire__Tester *tester))
{
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < health->n_testers; i++) {
        char *login = health->testers[i]->login;
        if (!g_hash_table_add(told, login))
            continue;
        uint32_t sum = 0;
        for (size_t j = i; j < health->n_testers; j++)
            sum += g_str_equal(health->testers[j]->login, login) ? count(health->testers[j]) : 0;
        add_sample(out, "", "tester", login, sum);
    }
}

GString *metrics_format(const Wire__Contest *contest, const Wire__Health *health,
                        const RunFigures *figures)
{
    Exposition out = {.text = g_string_new(NULL)};
    start_family(&out, "contest_info", "gauge", "The contest that is being served.");
    add_sample(&out, "", "name", contest->name, 1);
    add_gauge(&out, "contest_time_seconds", "Negative before the start.",
              seconds_of(contest->now_contest_ms));
    add_gauge(&out, "teams", "Teams in the roster.", health->team_count);
    add_gauge(&out, "teams_online", "Teams that are connected.", health->teams_online);
    add_gauge(&out, "alerts", "What the dashboard asks the jury to look at.",
              (double)health->n_alerts);
    add_queue(&out, figures);
    add_waits(&out, figures);
    start_family(&out, "tester_online", "gauge", "Machines connected under the account.");
    add_testers(&out, health, count_online);
    start_family(&out, "tester_slots", "gauge", "Slots that take work.");
    add_testers(&out, health, count_slots);
    start_family(&out, "tester_runs", "gauge", "Runs that it is working on.");
    add_testers(&out, health, count_runs);
    start_family(&out, "tester_judged_total", "counter", "Runs judged since it connected.");
    add_testers(&out, health, count_judged);
    return out.text;
}

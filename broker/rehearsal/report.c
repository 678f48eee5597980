#include "broker/rehearsal/report.h"

#include "shared/base/print.h"
#include "shared/base/text.h"

/* Runs come in bunches, so a queue is short only while slots are idle for half of the time. */
#define SLOTS_PER_BUSY_SLOT 2

G_GNUC_PRINTF(3, 4) static void say(json_t *report, const char *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(json_object_get(report, list), json_text(text));
}

static void set_number(json_t *report, const char *key, int64_t number)
{
    json_object_set_new(report, key, json_integer(number));
}

static int64_t number_at(const json_t *report, const char *key)
{
    return json_integer_value(json_object_get(report, key));
}

static void assess_piece(const Play *play, const Piece *piece, json_t *report)
{
    const char *name = piece->solution->program->name;
    if (piece->skip_reason)
        say(report, "notes", "%s: %s was not sent: %s", piece->problem->label, name,
            piece->skip_reason);
    const Run *wrong = NULL;
    unsigned count = 0, wrong_count = 0;
    for (guint i = 0; i < play->planned->len; i++) {
        const Run *run = play->planned->pdata[i] == piece ? play_run(play, i) : NULL;
        count += run != NULL;
        if (run && !(piece->solution->expected & VERDICT_BIT(run->result.outcome.verdict))) {
            wrong = run;
            wrong_count++;
        }
    }
    set_number(report, "wrong_verdicts", number_at(report, "wrong_verdicts") + wrong_count);
    if (wrong)
        say(report, "faults", "%s: %s got %s from %s (wrong %u of %u times); see `agon verify`",
            piece->problem->label, name, verdict_code(wrong->result.outcome.verdict),
            wrong->result.tester ? wrong->result.tester : "no tester", wrong_count, count);
}

static void assess_verdicts(const Play *play, json_t *report)
{
    set_number(report, "wrong_verdicts", 0);
    for (guint i = 0; i < play->pieces->len; i++)
        assess_piece(play, &g_array_index(play->pieces, Piece, i), report);
    const GPtrArray *problems = server_ledger(play->server)->problems;
    for (guint i = 0; i < problems->len; i++) {
        bool is_played = false;
        for (guint j = 0; j < play->planned->len; j++)
            is_played |= ((const Piece *)play->planned->pdata[j])->problem == problems->pdata[i];
        if (!is_played)
            say(report, "faults", "%s was not tried; put a solution into submissions/accepted/",
                ((const Problem *)problems->pdata[i])->label);
    }
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static void assess_waits(const Play *play, json_t *report)
{
    g_autoptr(GArray) waits = g_array_new(false, false, sizeof(int64_t));
    for (guint i = 0; i < play->planned->len; i++)
        if (play_run(play, i))
            g_array_append_val(waits, play_run(play, i)->wait_ms);
    g_array_sort(waits, compare_numbers);
    set_number(report, "runs", waits->len);
    set_number(report, "questions", server_ledger(play->server)->clarifications->len);
    if (waits->len) {
        set_number(report, "median_wait_ms", g_array_index(waits, int64_t, waits->len / 2));
        set_number(report, "p95_wait_ms", g_array_index(waits, int64_t, waits->len * 95 / 100));
        set_number(report, "longest_wait_ms", g_array_index(waits, int64_t, waits->len - 1));
    }
    if (play->refusal)
        say(report, "faults", "a simulated team was refused: %s", play->refusal->message);
    if (waits->len < play->planned->len)
        say(report, "faults", "only %u of %u runs were judged", waits->len, play->planned->len);
}

static void assess_tester(const GPtrArray *testers, const Tester *tester, json_t *report)
{
    const char *login = tester->member->login;
    json_array_append_new(json_object_get(report, "testers"),
                          json_pack("{s:s s:s s:i s:i s:i}", "tester", login, "address",
                                    tester->address, "slots", (int)tester->offer->slots, "speed",
                                    (int)tester->offer->speed, "runs", (int)tester->judged_count));
    g_auto(GStrv) differences = testers_differences(testers, tester);
    for (size_t i = 0; differences[i]; i++)
        say(report, "faults", "%s at %s: %s", login, tester->address, differences[i]);
    if (!tester->offer->is_warm)
        say(report, "notes", "%s at %s is still warming up, and will be quicker", login,
            tester->address);
    if (tester->last_fault)
        say(report, "faults", "%s at %s failed: %s", login, tester->address, tester->last_fault);
    if (!tester->is_online)
        say(report, "faults", "%s at %s was lost", login, tester->address);
}

static void assess_languages(const Ledger *ledger, const GPtrArray *testers, json_t *report)
{
    const GPtrArray *languages = ledger->config->files->languages;
    for (guint i = 0; i < languages->len; i++) {
        const Language *language = languages->pdata[i];
        if (language_is_expected(language, ledger->settings->languages) &&
            !testers_have_language(testers, language->id))
            say(report, "faults", "no tester has %s; run `agon doctor` on one", language->name);
    }
}

static int64_t divide_up(int64_t number, int64_t divisor)
{
    return divisor ? (number + divisor - 1) / divisor : 0;
}

static void assess_capacity(const Play *play, const GPtrArray *testers, json_t *report)
{
    int64_t slot_count = 0, tester_count = 0;
    for (guint i = 0; i < testers->len; i++) {
        const Tester *tester = testers->pdata[i];
        slot_count += tester->is_online ? tester->offer->slots : 0;
        tester_count += tester->is_online;
    }
    int64_t run_ms = divide_up(play->busy_slot_ms, number_at(report, "runs"));
    int64_t needed =
        divide_up(SLOTS_PER_BUSY_SLOT * run_ms * play->load.runs_per_minute, MS_PER_MIN);
    set_number(report, "runs_per_minute", play->load.runs_per_minute);
    set_number(report, "slot_ms_per_run", run_ms);
    set_number(report, "slots", slot_count);
    set_number(report, "slots_needed", needed);
    set_number(report, "testers_needed", divide_up(needed * tester_count, slot_count));
    if (needed > slot_count)
        say(report, "faults", "that load needs %s slots, and the testers have %s; add testers",
            format_count(needed).text, format_count(slot_count).text);
}

bool rehearsal_assess(const Play *play, json_t *report)
{
    json_object_update_new(report, json_pack("{s:[] s:[] s:[]}", "faults", "notes", "testers"));
    const GPtrArray *testers = play_testers(play);
    assess_waits(play, report);
    assess_verdicts(play, report);
    for (guint i = 0; i < testers->len; i++)
        assess_tester(testers, testers->pdata[i], report);
    assess_languages(server_ledger(play->server), testers, report);
    assess_capacity(play, testers, report);
    bool is_ready = json_array_size(json_object_get(report, "faults")) == 0;
    json_object_set_new(report, "ready", json_boolean(is_ready));
    return is_ready;
}

static void print_testers(const json_t *testers)
{
    g_autoptr(Table) table = table_new();
    table_add_column(table, "Tester", ALIGN_LEFT);
    table_add_column(table, "Address", ALIGN_LEFT);
    table_add_column(table, "Slots", ALIGN_RIGHT);
    table_add_column(table, "Speed", ALIGN_RIGHT);
    table_add_column(table, "Runs", ALIGN_RIGHT);
    for (size_t i = 0; i < json_array_size(testers); i++) {
        const json_t *tester = json_array_get(testers, i);
        table_add_cell(table, "%s", json_string_value(json_object_get(tester, "tester")));
        table_add_cell(table, "%s", json_string_value(json_object_get(tester, "address")));
        table_add_cell(table, "%s", format_count(number_at(tester, "slots")).text);
        table_add_cell(table, "%s", format_count(number_at(tester, "speed")).text);
        table_add_cell(table, "%s", format_count(number_at(tester, "runs")).text);
    }
    table_print(table);
}

static void print_list(const json_t *report, const char *list)
{
    for (size_t i = 0; i < json_array_size(json_object_get(report, list)); i++)
        print_result("  %s", json_string_value(json_array_get(json_object_get(report, list), i)));
}

#define COUNT_AT(key) format_count(number_at(report, key)).text
#define SECONDS_AT(key) format_seconds(number_at(report, key)).text

void rehearsal_print(const json_t *report)
{
    print_testers(json_object_get(report, "testers"));
    print_result("\nVerdicts  %s, of which %s wrong", COUNT_AT("runs"), COUNT_AT("wrong_verdicts"));
    print_result("Waiting   median %s, 95%% within %s, longest %s", SECONDS_AT("median_wait_ms"),
                 SECONDS_AT("p95_wait_ms"), SECONDS_AT("longest_wait_ms"));
    print_result("Load      %s runs a minute, each taking a slot for %s",
                 COUNT_AT("runs_per_minute"), SECONDS_AT("slot_ms_per_run"));
    print_result("Needs     %s slot%s, or %s tester%s like these", COUNT_AT("slots_needed"),
                 text_plural(number_at(report, "slots_needed")), COUNT_AT("testers_needed"),
                 text_plural(number_at(report, "testers_needed")));
    print_list(report, "notes");
    print_result(json_is_true(json_object_get(report, "ready")) ? "\nReady." : "\nNot ready:");
    print_list(report, "faults");
}

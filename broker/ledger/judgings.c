#include "broker/ledger/judgings.h"

#include <inttypes.h>

/* Lists of numbers are stored as text such as "30;0;45". NULL is no list. */
static char *format_numbers(const GArray *numbers)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < numbers->len; i++)
        g_string_append_printf(text, "%s%" PRId64, i ? ";" : "",
                               g_array_index(numbers, int64_t, i));
    return g_string_free(text, numbers->len == 0);
}

static const GArray *share_numbers(const Ledger *ledger, const char *text)
{
    GArray *numbers = text ? g_hash_table_lookup(ledger->number_lists, text) : NULL;
    if (numbers || !text)
        return numbers;
    numbers = g_array_new(false, false, sizeof(int64_t));
    g_auto(GStrv) words = g_strsplit(text, ";", -1);
    for (size_t i = 0; words[i]; i++)
        g_array_append_vals(numbers, &(int64_t){g_ascii_strtoll(words[i], NULL, 10)}, 1);
    g_hash_table_insert(ledger->number_lists, g_strdup(text), numbers);
    return numbers;
}

/* Only `runtime` rules have a use for them. A runner reports its own time, as the wall clock's. */
static char *format_cases(const Ledger *ledger, const Problem *problem, const Judging *judging)
{
    if (ledger->settings->scoring != SCORING_RUNTIME)
        return NULL;
    g_autoptr(GArray) cases_ms = g_array_new(false, false, sizeof(int64_t));
    for (guint i = 0; i < problem->tests->len; i++)
        g_array_append_vals(cases_ms, &(int64_t){CASE_FAILED}, 1);
    for (guint i = 0; i < judging->results->len; i++) {
        const TestResult *result = judging->results->pdata[i];
        if (result->verdict == VERDICT_AC)
            g_array_index(cases_ms, int64_t, result->test) =
                CLAMP(problem->runner ? result->wall_ms : result->cpu_ms, 0, MS_PER_HOUR);
    }
    return format_numbers(cases_ms);
}

static void store_result(Store *store, int64_t judging, const TestResult *result, const Test *test)
{
    bool has_failed = result->verdict != VERDICT_AC;
    store_write(store, "INSERT INTO test_results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                NUMBER(judging), NUMBER(result->test + 1), TEXT(test->name),
                TEXT(verdict_code(result->verdict)), NUMBER(result->cpu_ms),
                NUMBER(result->wall_ms), NUMBER(result->memory_kib), TEXT(result->message),
                BLOB(result->output.head), NUMBER(result->output.size_bytes),
                BLOB(result->errors.head), NUMBER(result->errors.size_bytes),
                TEXT(has_failed ? test->input->digest.hex : NULL),
                TEXT(has_failed ? test->answer->digest.hex : NULL));
}

Result judgings_add(Ledger *ledger, const Run *run, uint32_t rejudge, const Judging *judging,
                    Result result)
{
    const Problem *problem = ledger->problems->pdata[run->problem];
    const Digest *version = &g_array_index(ledger->edition->problem_versions, Digest, run->problem);
    const Outcome *outcome = &judging->outcome;
    g_autofree char *subtask_scores = format_numbers(judging->subtask_scores);
    g_autofree char *cases_ms = format_cases(ledger, problem, judging);
    int64_t id = store_write(
        ledger->store,
        "INSERT INTO judgings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        NUMBER(run->id), NUMBER_OR_NULL(rejudge), TEXT(version->hex), TEXT(result.tester),
        NUMBER(ledger->now_unix_ms), TEXT(verdict_code(outcome->verdict)),
        NUMBER(outcome->test_count), NUMBER(outcome->tests_passed), NUMBER(outcome->failed_test),
        NUMBER(outcome->cpu_ms), NUMBER(outcome->memory_kib), TEXT(judging->compiler_output),
        TEXT(judging->fault), NUMBER(result.is_in_full),
        NUMBER_IF(outcome->has_score, outcome->score), TEXT(subtask_scores), TEXT(cases_ms));
    for (guint i = 0; i < judging->results->len; i++) {
        const TestResult *each = judging->results->pdata[i];
        store_result(ledger->store, id, each, problem->tests->pdata[each->test]);
    }
    result.judging = (uint32_t)id;
    result.outcome = *outcome;
    result.is_rejudged = rejudge != 0;
    result.subtask_scores = share_numbers(ledger, subtask_scores);
    result.cases_ms = share_numbers(ledger, cases_ms);
    return result;
}

Result judgings_read_result(const Ledger *ledger, const Rows *rows, Run **out_run)
{
    *out_run = runs_find(ledger, rows_count(rows, 0));
    return (Result){
        .judging = rows_count(rows, 1),
        .is_rejudged = rows_count(rows, 2) != 0,
        .tester = g_intern_string(rows_text(rows, 3)),
        .outcome = {.verdict = verdict_parse(rows_text(rows, 4)),
                    .test_count = rows_count(rows, 5),
                    .tests_passed = rows_count(rows, 6),
                    .failed_test = rows_count(rows, 7),
                    .cpu_ms = rows_number(rows, 8),
                    .memory_kib = rows_number(rows, 9),
                    .has_score = rows_text(rows, 11) != NULL,
                    .score = rows_number(rows, 11)},
        .is_in_full = rows_number(rows, 10),
        .subtask_scores = share_numbers(ledger, rows_text(rows, 12)),
        .cases_ms = share_numbers(ledger, rows_text(rows, 13)),
    };
}

static void label_clear(void *label)
{
    g_free(((TestLabel *)label)->name);
}

static void load_results(Store *store, uint32_t id, GPtrArray *results, GArray *labels)
{
    g_autoptr(Rows) rows = store_read(
        store,
        "SELECT test, verdict, cpu_ms, wall_ms, memory_kib, message, output, output_bytes, errors,"
        " errors_bytes, name, ifnull(input_digest, ''), ifnull(answer_digest, '')"
        " FROM test_results WHERE judging = ? ORDER BY test",
        NUMBER(id));
    while (rows_next(rows)) {
        TestResult *result =
            test_result_new(rows_count(rows, 0) - 1, verdict_parse(rows_text(rows, 1)));
        result->cpu_ms = rows_number(rows, 2);
        result->wall_ms = rows_number(rows, 3);
        result->memory_kib = rows_number(rows, 4);
        result->message = g_strdup(rows_text(rows, 5));
        result->output = (Excerpt){.head = rows_blob(rows, 6), .size_bytes = rows_number(rows, 7)};
        result->errors = (Excerpt){.head = rows_blob(rows, 8), .size_bytes = rows_number(rows, 9)};
        g_ptr_array_add(results, result);

        TestLabel label = {.name = g_strdup(rows_text(rows, 10))};
        digest_parse(rows_text(rows, 11), &label.input);
        digest_parse(rows_text(rows, 12), &label.answer);
        g_array_append_val(labels, label);
    }
}

Judging *judgings_load(const Ledger *ledger, Result result, GArray **out_labels)
{
    Judging *judging = judging_new();
    judging->outcome = result.outcome;
    g_autoptr(Rows) rows =
        store_read(ledger->store, "SELECT compiler_output, fault FROM judgings WHERE id = ?",
                   NUMBER(result.judging));
    if (rows_next(rows)) {
        judging->compiler_output = g_strdup(rows_text(rows, 0));
        judging->fault = g_strdup(rows_text(rows, 1));
    }
    *out_labels = g_array_new(false, false, sizeof(TestLabel));
    g_array_set_clear_func(*out_labels, label_clear);
    load_results(ledger->store, result.judging, judging->results, *out_labels);
    return judging;
}

void judgings_add_history(Arena *arena, const Ledger *ledger, const Run *run,
                          Wire__RunDetail *detail)
{
    g_autoptr(Rows) rows =
        store_read(ledger->store,
                   "SELECT j.id, verdict, failed_test, tester, judged_unix_ms, rejudge, reason"
                   " FROM judgings AS j LEFT JOIN rejudges AS r ON r.id = rejudge"
                   " WHERE run = ? ORDER BY j.id",
                   NUMBER(run->id));
    while (rows_next(rows)) {
        Wire__PastJudging *past = wire_new(arena, past_judging);
        past->is_current = rows_count(rows, 0) == run->result.judging;
        past->verdict = verdict_parse(rows_text(rows, 1));
        past->failed_test = rows_count(rows, 2);
        past->tester = arena_text(arena, rows_text(rows, 3));
        past->contest_ms = clock_contest_ms(ledger->terms->clock, rows_number(rows, 4));
        past->rejudge = rows_count(rows, 5);
        past->reason = arena_text(arena, rows_text(rows, 6));
        wire_append(arena, detail, history, past);
    }
}

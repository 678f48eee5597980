#include "broker/ledger/judgings.h"

#include "broker/ledger/presence.h"
#include "broker/ledger/rejudges.h"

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
    store_write(store,
                "INSERT INTO test_results"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                NUMBER(judging), NUMBER(result->test + 1), TEXT(test->name),
                TEXT(verdict_code(result->verdict)), NUMBER(result->cpu_ms),
                NUMBER(result->wall_ms), NUMBER(result->memory_kib), TEXT(result->message),
                BLOB(result->output.head), NUMBER(result->output.size_bytes),
                BLOB(result->errors.head), NUMBER(result->errors.size_bytes),
                TEXT(has_failed ? test->input->digest.hex : NULL),
                TEXT(has_failed ? test->answer->digest.hex : NULL),
                NUMBER(result->output.skipped_bytes), NUMBER(result->output.skipped_lines),
                BLOB(result->answer.head), NUMBER(result->answer.size_bytes),
                NUMBER(result->answer.skipped_bytes), NUMBER(result->answer.skipped_lines));
}

static int64_t print_failure(const char *version, const Judging *judging)
{
    const TestResult *failure = judging_failure(judging);
    if (!failure || !failure->output.head || failure->output.size_bytes == 0 ||
        (failure->verdict != VERDICT_WA && failure->verdict != VERDICT_PE))
        return 0;
    Hasher hasher;
    hasher_start(&hasher);
    hasher_add_text(&hasher, version);
    hasher_add(&hasher, &failure->test, sizeof failure->test);
    /* Teams end their lines differently. */
    size_t size_bytes = 0;
    const char *output = g_bytes_get_data(failure->output.head, &size_bytes);
    for (size_t i = 0; i < size_bytes; i++)
        if (!g_ascii_isspace(output[i]))
            hasher_add(&hasher, &output[i], 1);
    Digest digest = hasher_finish(&hasher);
    digest.hex[15] = '\0';
    return g_ascii_strtoll(digest.hex, NULL, 16);
}

Result judgings_add(Ledger *ledger, const Run *run, uint32_t rejudge, const Judging *judging,
                    Result result)
{
    const Problem *problem = ledger->problems->pdata[run->problem];
    result.version = ledger->problem_states[run->problem].version;
    result.failure_print = print_failure(result.version, judging);
    const Outcome *outcome = &judging->outcome;
    g_autofree char *subtask_scores = format_numbers(judging->subtask_scores);
    g_autofree char *cases_ms = format_cases(ledger, problem, judging);
    int64_t id = store_write(
        ledger->store,
        "INSERT INTO judgings"
        " VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        NUMBER(run->id), NUMBER_OR_NULL(rejudge), TEXT(result.version), TEXT(result.tester),
        NUMBER(ledger->now_unix_ms), TEXT(verdict_code(outcome->verdict)),
        NUMBER(outcome->test_count), NUMBER(outcome->tests_passed), NUMBER(outcome->failed_test),
        NUMBER(outcome->cpu_ms), NUMBER(outcome->memory_kib), TEXT(judging->compiler_output),
        TEXT(judging->fault), NUMBER(result.is_in_full),
        NUMBER_IF(outcome->has_score, outcome->score), TEXT(subtask_scores), TEXT(cases_ms),
        NUMBER_IF(!rejudge, run->wait_ms), NUMBER_OR_NULL(result.failure_print),
        NUMBER(result.is_in_review));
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

static Result read_result(const Ledger *ledger, const Rows *rows)
{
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
        .version = g_intern_string(rows_text(rows, 14)),
        .failure_print = rows_number(rows, 15),
        .is_in_review = rows_number(rows, 16) && ledger->settings->has_human_judging,
    };
}

void judgings_load_results(Ledger *ledger)
{
    g_autoptr(Rows) rows = store_read_all(
        ledger->store,
        "SELECT run, id, rejudge, tester, verdict, test_count, tests_passed, failed_test, cpu_ms,"
        " memory_kib, is_in_full, score, subtask_scores, cases_ms, problem_version, failure_print,"
        " needs_review AND id NOT IN (SELECT judging FROM reviews),"
        " wait_ms FROM judgings");
    while (rows_next(rows)) {
        Run *run = runs_find(ledger, rows_count(rows, 0));
        Rejudge *rejudge = rejudges_find(ledger, rows_count(rows, 2));
        if (run && rejudge) {
            rejudges_set_result(ledger, rejudge, run, read_result(ledger, rows));
        } else if (run && !rows_count(rows, 2)) {
            run->result = read_result(ledger, rows);
            run->wait_ms = rows_number(rows, 17);
            run->stage = WIRE__STAGE__JUDGED;
        }
    }
}

void judgings_end_review(Ledger *ledger, Run *run, const Member *author)
{
    store_write(ledger->store,
                "INSERT INTO reviews (judging, author, reviewed_unix_ms)"
                " VALUES (?, ?, ?)",
                NUMBER(run->result.judging), TEXT(author->login), NUMBER(ledger->now_unix_ms));
    Result result = run->result;
    result.is_in_review = false;
    runs_set_result(ledger, run, result);
    presence_release(ledger, NEWS_RUNS, run);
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
        " errors_bytes, name, ifnull(input_digest, ''), ifnull(answer_digest, ''),"
        " output_skipped_bytes, output_skipped_lines, answer, answer_bytes, answer_skipped_bytes,"
        " answer_skipped_lines"
        " FROM test_results WHERE judging = ? ORDER BY test",
        NUMBER(id));
    while (rows_next(rows)) {
        TestResult *result =
            test_result_new(rows_count(rows, 0) - 1, verdict_parse(rows_text(rows, 1)));
        result->cpu_ms = rows_number(rows, 2);
        result->wall_ms = rows_number(rows, 3);
        result->memory_kib = rows_number(rows, 4);
        result->message = g_strdup(rows_text(rows, 5));
        result->output = (Excerpt){rows_blob(rows, 6), rows_number(rows, 7), rows_number(rows, 13),
                                   rows_number(rows, 14)};
        result->answer = (Excerpt){rows_blob(rows, 15), rows_number(rows, 16),
                                   rows_number(rows, 17), rows_number(rows, 18)};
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

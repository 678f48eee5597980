/* What is seen of a free try and of reruns. */
#include "broker/audience/audience.h"
#include "broker/store/blob_store.h"
#include "shared/wire/convert.h"

bool audience_sees_streams(const Audience *audience, const Problem *problem)
{
    /* A program could print the files that the jury has built into it. */
    return audience_sees_tests(audience) || problem->includes->len == 0;
}

static Wire__RunDetail *outline(const Audience *audience, const Exercise *exercise, uint32_t job,
                                const Judging **out_judging)
{
    Arena *arena = audience->arena;
    const char *tester = NULL;
    const Judging *judging = *out_judging = exercise_judging(exercise, job, &tester);
    const Problem *problem = audience->ledger->problems->pdata[exercise->run.problem];
    Wire__RunDetail *detail = wire_new(arena, run_detail);
    Wire__Run *run = detail->run = wire_new(arena, run);
    run->id = exercise->run.id;
    run->problem = arena_text(arena, problem->label);
    run->language = arena_text(arena, exercise->run.language);
    run->file_name = arena_text(arena, exercise->run.file_name);
    run->stage = WIRE__STAGE__JUDGED;
    run->verdict = judging->outcome.verdict;
    run->test_count = judging->outcome.test_count;
    run->tests_passed = judging->outcome.tests_passed;
    run->failed_test = judging->outcome.failed_test;
    detail->compiler_output = arena_text(arena, judging->compiler_output);
    if (audience_is_jury(audience)) {
        run->tester = arena_text(arena, tester);
        detail->fault = arena_text(arena, judging->fault);
    }
    return detail;
}

static Wire__TestResult *tried_test(const Audience *audience, const Exercise *exercise,
                                    const TestResult *result)
{
    Arena *arena = audience->arena;
    const Problem *problem = audience->ledger->problems->pdata[exercise->run.problem];
    const Test *test = exercise->own_input ? NULL : problem->tests->pdata[result->test];
    g_autoptr(GPtrArray) shown = problem_samples(problem);
    bool is_open = audience_sees_tests(audience) ||
                   (audience_sees_streams(audience, problem) && result->verdict != VERDICT_JE &&
                    (!test || g_ptr_array_find(shown, test, NULL)));
    if (!is_open)
        return test_result_to_wire(arena,
                                   &(TestResult){.test = result->test, .verdict = result->verdict});
    Wire__TestResult *message = test_result_to_wire(arena, result);
    if (test)
        audience_add_test_files(audience, test->name, &test->input->digest, &test->answer->digest,
                                message);
    return message;
}

Wire__RunDetail *audience_try(const Audience *audience, const Exercise *exercise)
{
    const Judging *judging = NULL;
    Wire__RunDetail *detail = outline(audience, exercise, 0, &judging);
    for (guint i = 0; i < judging->results->len; i++) {
        Wire__TestResult *test = tried_test(audience, exercise, judging->results->pdata[i]);
        detail->run->cpu_ms = MAX(detail->run->cpu_ms, test->cpu_ms);
        detail->run->memory_kib = MAX(detail->run->memory_kib, test->memory_kib);
        wire_append(audience->arena, detail, tests, test);
    }
    return detail;
}

static Wire__RunDetail *rerun(const Audience *audience, const Exercise *exercise, uint32_t job)
{
    const Judging *judging = NULL;
    Wire__RunDetail *detail = outline(audience, exercise, job, &judging);
    const Problem *problem = audience->ledger->problems->pdata[exercise->run.problem];
    detail->run->cpu_ms = judging->outcome.cpu_ms;
    detail->run->memory_kib = judging->outcome.memory_kib;
    detail->run->has_score = judging->outcome.has_score;
    detail->run->score = judging->outcome.score;
    for (guint i = 0; i < judging->results->len; i++) {
        Wire__TestResult *test = test_result_to_wire(audience->arena, judging->results->pdata[i]);
        test->output = test->errors = test->answer = NULL;
        test->name =
            arena_text(audience->arena, ((const Test *)problem->tests->pdata[test->test])->name);
        wire_append(audience->arena, detail, tests, test);
    }
    return detail;
}

Wire__Spread *audience_spread(const Audience *audience, const Exercise *exercise)
{
    if (!audience_is_jury(audience))
        return NULL;
    Wire__Spread *spread = wire_new(audience->arena, spread);
    for (uint32_t job = 0; job < exercise->jobs->len; job++)
        wire_append(audience->arena, spread, reruns, rerun(audience, exercise, job));
    return spread;
}

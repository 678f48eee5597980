#include "tester/verify/review.h"

#include "shared/base/error.h"
#include "tester/prepare/sweep.h"
#include "tester/prepare/thread_pool.h"
#include "tester/prepare/tool.h"
#include "tester/slots/job.h"

typedef struct {
    const GPtrArray *tests;
    const InputValidator *validator;
    const Build *build;
    char **complaints; /* For each test; NULL while no validator has one. */
} InputCheck;

static bool validate(Slot *slot, unsigned number, void *data, GError **error)
{
    const InputCheck *validation = data;
    const InputValidator *validator = validation->validator;
    const Test *test = validation->tests->pdata[number];
    if (validation->complaints[number])
        return true;
    g_autofree SandboxFile *files = job_files(test->files);
    SandboxJob job = tool_job(-1);
    job.stdin_path = test->input->path;
    job.seed_files = files;
    g_autoptr(GError) cause = NULL;
    if (tool_run_build(slot, validator->program->name, validation->build,
                       validator->arguments->pdata[number], job, validator->valid_status, &cause))
        return true;
    if (error_kind(cause) != ERROR_INPUT) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    validation->complaints[number] = g_strdup_printf("%s: %s", test->name, cause->message);
    return true;
}

static bool run_validator(Review *review, SlotPool *pool, const InputValidator *validator,
                          const GPtrArray *tests, char **complaints, GError **error)
{
    if (!program_usable_language(pool, validator->program)) {
        review_warn(review, "%s was not run, since it is in no language that is installed",
                    validator->program->name);
        return true;
    }
    g_autoptr(GError) cause = NULL;
    g_autoptr(Build) build = tool_build(pool->slots->pdata[0], validator->program, &cause);
    if (!build) {
        review_warn(review, "a validator was not run: %s", cause->message);
        return true;
    }
    review->validators_run++;
    InputCheck validation = {tests, validator, build, complaints};
    g_autofree char *title = g_strdup_printf("%s: validating tests", review->problem->id);
    return thread_pool_run(pool, title, tests->len, validate, &validation, error);
}

/* `rejection` is what an input validator said against the input, or NULL. */
static void add_validator_check(Review *review, const ValidatorTest *test, const char *rejection)
{
    ValidatorCheck check = {.test = test};
    const char *name = test->test->name;
    if (test->kind != VALIDATOR_TEST_INVALID_INPUT)
        check.complaint = g_strdup(rejection);
    else if (review->verify_data->validators->len == 0)
        check.skip_reason = "the package has no input validator";
    else if (!rejection && review->validators_run < review->verify_data->validators->len)
        check.skip_reason = "not every input validator was run";
    else if (!rejection)
        check.complaint = g_strdup_printf("%s: no input validator rejects it", name);
    g_array_append_val(review->validator_checks, check);
}

bool review_inputs(Review *review, SlotPool *pool, GError **error)
{
    const VerifyData *verify_data = review->verify_data;
    g_autoptr(GPtrArray) tests = verify_data_input_tests(verify_data, review->problem);
    g_autofree char **complaints = g_new0(char *, tests->len);
    bool is_done = true;
    for (guint i = 0; is_done && i < verify_data->validators->len; i++)
        is_done = run_validator(review, pool, verify_data->validators->pdata[i], tests, complaints,
                                error);
    guint judged_count = review->problem->tests->len;
    for (guint i = 0; i < tests->len; i++) {
        g_autofree char *complaint = complaints[i];
        if (i >= judged_count)
            add_validator_check(review, verify_data->validator_tests->pdata[i - judged_count],
                                complaint);
        else if (complaint)
            g_ptr_array_add(review->invalid_inputs, g_steal_pointer(&complaint));
    }
    return is_done;
}

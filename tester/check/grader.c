#include "tester/check/grader.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "tester/slots/job.h"

#include <string.h>

bool grader_read_mark(const char *text, TestResult *result)
{
    text += strspn(text, " \t\n");
    g_autofree char *code = g_strndup(text, strcspn(text, " \t\n"));
    result->verdict = verdict_parse(code);
    result->credit.kind = CREDIT_POINTS;
    return !verdict_is_pending(result->verdict) && result->verdict != VERDICT_CE &&
           score_parse(text + strlen(code), &result->credit.value);
}

static void conclude(const SandboxJob *job, const SandboxResult *ending, TestResult *result)
{
    g_autofree char *said = capture_text(job->stdout_fd, MAX_MESSAGE_BYTES);
    if (job_has_succeeded(ending) && grader_read_mark(said, result))
        return;
    result->verdict = VERDICT_JE;
    if (job_has_succeeded(ending))
        test_result_say(result, "the grader printed \"%s\", not a verdict and a score", said);
    else
        job_blame("the grader", job, ending, result);
}

bool grader_ask(Slot *slot, const Problem *problem, const Build *grader, Grading grading,
                TestResult *result, GError **error)
{
    g_auto(Descriptor) input = capture_open(error);
    g_auto(Descriptor) output = input < 0 ? -1 : capture_open(error);
    g_auto(Descriptor) errors = output < 0 ? -1 : capture_open(error);
    if (errors < 0)
        return false;
    if (!file_write_all(input, grading.input, strlen(grading.input)) ||
        lseek(input, 0, SEEK_SET) < 0)
        return error_from_errno(error, ERROR_UNAVAILABLE, "the grader's input");
    SandboxLimits limits = job_checker_limits(problem);
    g_auto(GStrv) command = build_command(grader, limits.memory_kib / 2, grading.arguments);
    SandboxJob job = {
        .profile = SANDBOX_PROFILE_TOOL,
        .limits = limits,
        .argv = (const char *const *)command,
        .program_dir = grader->folder,
        .stdin_fd = input,
        .stdout_fd = output,
        .stderr_fd = errors,
    };
    SandboxResult ending;
    if (!slot_run(slot, &job, &ending, error))
        return false;
    conclude(&job, &ending, result);
    return true;
}

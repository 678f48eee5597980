/* The problem's runner runs and judges each case, in the partner sandbox. The executable that it is
 * given is a shim (see shim.h), whose calls we answer by running the team's program in our own. */
#include "tester/kinds/kinds.h"

#include "shared/base/error.h"
#include "shared/base/text.h"
#include "tester/kinds/project.h"
#include "tester/shim/image.h"
#include "tester/slots/job.h"

#include <jansson.h>
#include <string.h>
#include <sys/socket.h>

/* Less than this is within the noise of any measurement by the wall clock. */
#define NOTABLE_DELAY_PERCENT 10

/* A runner's verdict is free text. One with none of these words is a wrong answer. */
static const struct {
    const char *pattern;
    Verdict verdict;
} failures[] = {
    {"internal error|judge error|^JE$", VERDICT_JE},
    {"time.?limit|timeout|timed out|^TLE$", VERDICT_TLE},
    {"memory.?limit|^MLE$", VERDICT_MLE},
    {"output.?limit|^OLE$", VERDICT_OLE},
    {"run.?time.?error|^RT?E$", VERDICT_RTE},
};

static Verdict verdict_of_failure(const char *words)
{
    for (size_t i = 0; i < G_N_ELEMENTS(failures); i++)
        if (g_regex_match_simple(failures[i].pattern, words, G_REGEX_CASELESS, 0))
            return failures[i].verdict;
    return VERDICT_WA;
}

bool runner_read_report(int fd, TestResult *result)
{
    g_autoptr(GBytes) text = file_read_part(fd, 0, MIB);
    json_auto_t *report = text ? json_loads(g_bytes_get_data(text, NULL), 0, NULL) : NULL;
    int has_passed = false;
    double seconds = -1;
    const char *words = "";
    if (json_unpack(report, "{s:b s:F s?s}", "passed", &has_passed, "time", &seconds, "verdict",
                    &words) != 0 ||
        seconds < 0 || seconds > 1e9)
        return false;
    const char *details = json_string_value(json_object_get(report, "details"));
    g_autofree char *said =
        g_strconcat(words, *words && !text_is_empty(details) ? ": " : "", details, NULL);
    g_autofree char *safe =
        text_defuse(said, MIN((gssize)strlen(said), MAX_MESSAGE_BYTES), TEXT_LINES);
    result->verdict = has_passed ? VERDICT_AC : verdict_of_failure(words);
    result->wall_ms = (int64_t)(seconds * MS_PER_S + 0.5);
    test_result_say(result, "%s", safe);
    return true;
}

static void conclude(const SandboxJob *job, const SandboxResult *ending, TestResult *result)
{
    if (job_has_succeeded(ending) && runner_read_report(job->stdout_fd, result))
        return;
    g_autofree char *printed = capture_text(job->stdout_fd, MAX_MESSAGE_BYTES);
    result->verdict = VERDICT_JE;
    if (job_has_succeeded(ending))
        test_result_say(result, "the runner printed no JSON with passed and time, but: %s",
                        printed);
    else
        job_blame("the runner", job, ending, result);
}

/* A runner goes by its own clock, which counts the time that other programs took. */
static void discount_delay(TestAttempt *attempt, int64_t calls_wall_ms)
{
    TestResult *result = attempt->result;
    if (attempt->delay_ms * 100 <= calls_wall_ms * NOTABLE_DELAY_PERCENT)
        return;
    result->wall_ms -= result->wall_ms * attempt->delay_ms / calls_wall_ms;
    bool may_have_timed_out = result->verdict == VERDICT_TLE ||
                              (result->verdict != VERDICT_AC &&
                               calls_wall_ms >= attempt->subject.problem->limits.time_ms);
    if (may_have_timed_out) {
        result->verdict = VERDICT_JE;
        test_result_say(result, MACHINE_TOO_BUSY);
    }
}

/* The host's own arguments, and then the runner's but for the last. */
static GStrv host_command(const TestAttempt *attempt, const Build *runner, int64_t memory_kib)
{
    char *arguments[] = {(char *)"--debug", attempt->test->name, NULL};
    g_auto(GStrv) command =
        build_command(runner, memory_kib, arguments + !attempt->trial->is_rerun);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, SANDBOX_INPUT_DIR "/" SHIM_HOST_NAME,
                            attempt->subject.problem->runner->target, NULL);
    g_strv_builder_addv(words, (const char **)command);
    return g_strv_builder_end(words);
}

/* The line ends when the runner's job does, since only its sandbox holds the far end. */
static bool serve_calls(TestAttempt *attempt, int line_fd, SandboxResult *ending, GError **error)
{
    Slot *partner = slot_partner(attempt->slot);
    for (bool is_called = false; !job_await(partner, line_fd, -1, &is_called);) {
        if (recv(line_fd, &(char){0}, 1, MSG_PEEK) <= 0)
            break;
        if (!project_serve_call(attempt, line_fd, error)) {
            sandbox_stop(partner->sandbox);
            slot_wait(partner, ending, NULL);
            return false;
        }
    }
    return slot_wait(partner, ending, error);
}

static bool run_job(TestAttempt *attempt, SandboxJob *job, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_from_errno(error, ERROR_UNAVAILABLE, "socketpair");
    g_auto(Descriptor) line = ends[0];
    job->stdin_fd = ends[1];
    bool is_started = slot_start(slot_partner(attempt->slot), job, error);
    close(ends[1]);
    SandboxResult ending;
    if (!is_started || !serve_calls(attempt, line, &ending, error))
        return false;
    /* The program went past one of our own limits. */
    if (attempt->result->verdict != VERDICT_NONE)
        return true;
    int64_t calls_wall_ms = attempt->result->wall_ms;
    conclude(job, &ending, attempt->result);
    discount_delay(attempt, calls_wall_ms);
    return true;
}

static bool run_case(TestAttempt *attempt, GError **error)
{
    const Problem *problem = attempt->subject.problem;
    const Build *runner = attempt_tool(attempt, problem->runner->program);
    g_autoptr(TemporaryFolder) folder =
        temporary_folder_new(attempt->slot->pool->cache->scratch_dir, error);
    g_auto(Descriptor) report = folder ? capture_open(error) : -1;
    g_autofree char *shim = g_build_filename(folder, SHIM_HOST_NAME, NULL);
    if (report < 0 || !g_file_set_contents_full(shim, shim_image, shim_image_end - shim_image,
                                                G_FILE_SET_CONTENTS_NONE, 0755, error))
        return false;
    SandboxLimits limits = job_checker_limits(problem);
    limits.wall_ms += wall_limit_ms(problem->limits.time_ms);
    g_auto(GStrv) command = host_command(attempt, runner, limits.memory_kib / 2);
    SandboxJob job = {
        .profile = SANDBOX_PROFILE_TOOL,
        .limits = limits,
        .argv = (const char *const *)command,
        .program_dir = runner->folder,
        .input_files = (const SandboxFile[]){{SHIM_HOST_NAME, shim}, {0}},
        .stdout_fd = report,
        .stderr_fd = attempt->errors_fd,
    };
    return run_job(attempt, &job, error);
}

const KindOps runner_kind = {project_build, run_case};

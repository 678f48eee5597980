/* The program and the interactor run side by side, in two sandboxes, joined by two pipes.
 *
 * Which of them happens to end first must not decide the verdict. So we hold the ends of the
 * pipes: nobody meets a broken pipe, nor the interactor the end of its input, until we have seen
 * why the other left. Only the interactor's output is its own to close, since some say so that
 * they have finished.
 *
 * The hard case is a program that fails. Was it already rejected, and merely choked on the
 * farewell? We keep its output open, and once the interactor has read all of it we add one byte, as
 * bait. If the interactor takes the bait, it wanted more than the program gave, and the failure
 * came first. If it leaves without, its verdict owes nothing to the failure, and a rejection
 * stands. */
#include "tester/kinds/kinds.h"

#include "shared/base/error.h"
#include "tester/check/protocol.h"
#include "tester/kinds/solution.h"
#include "tester/kinds/submission.h"
#include "tester/slots/job.h"

#include <fcntl.h>
#include <sys/ioctl.h>

#define BAIT_CHECK_MS 2

typedef struct {
    Slot *slot;
    int input_fd;
    int output_fd;
    bool is_running;
    bool has_flooded; /* It wrote more than the output limit after the other had left. */
    SandboxResult ending;
} Party;

typedef struct {
    Party program;
    Party interactor;
    int64_t program_wall_ms; /* Its limit. */
    int64_t flood_bytes;
    bool is_baited;
} Talk;

static void close_end(int *fd)
{
    if (*fd >= 0)
        close(g_steal_fd(fd));
}

static bool side_start(Party *side, SandboxJob *job, GError **error)
{
    job->stdin_fd = side->input_fd;
    job->stdout_fd = side->output_fd;
    side->is_running = slot_start(side->slot, job, error);
    return side->is_running;
}

static bool side_wait(Party *side, GError **error)
{
    side->is_running = false;
    return slot_wait(side->slot, &side->ending, error);
}

static bool side_stop(Party *side, GError **error)
{
    sandbox_stop(side->slot->sandbox);
    return side_wait(side, error);
}

static void side_clear(Party *side)
{
    if (side->is_running)
        side_stop(side, NULL);
    close_end(&side->input_fd);
    close_end(&side->output_fd);
}

static void talk_clear(Talk *talk)
{
    side_clear(&talk->program);
    side_clear(&talk->interactor);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Talk, talk_clear)

static bool join(Party *from, Party *to, GError **error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_from_errno(error, ERROR_UNAVAILABLE, "pipe");
    to->input_fd = ends[0];
    from->output_fd = ends[1];
    return true;
}

/* Reads in place of the side that has left, so that the other neither blocks nor breaks. */
static void drain(Talk *talk, Party *gone, Party *staying)
{
    char bytes[64 * KIB];
    ssize_t count = read(gone->input_fd, bytes, sizeof bytes);
    talk->flood_bytes -= MAX(count, 0);
    staying->has_flooded = talk->flood_bytes < 0;
    if (staying->has_flooded)
        close_end(&gone->input_fd);
}

static bool has_read_all(const Party *side)
{
    int unread_bytes = 0;
    return ioctl(side->input_fd, FIONREAD, &unread_bytes) == 0 && unread_bytes == 0;
}

/* Lets the staying side come to its own end, unless it takes the bait. There is bait only while
 * the other's output is open. */
static bool see_out(Talk *talk, Party *gone, Party *staying, GError **error)
{
    bool has_bait = gone->output_fd >= 0;
    for (bool has_output = false;
         !job_await(staying->slot, gone->input_fd, has_bait ? BAIT_CHECK_MS : -1, &has_output);) {
        if (has_output)
            drain(talk, gone, staying);
        if (!has_bait || !has_read_all(staying))
            continue;
        if (talk->is_baited)
            return side_stop(staying, error);
        talk->is_baited = write(gone->output_fd, "\n", 1) == 1;
    }
    return side_wait(staying, error);
}

static bool follow_interactor_out(Talk *talk, const SolutionRun *run, TestAttempt *attempt,
                                  GError **error)
{
    TestResult *result = attempt->result;
    checker_run_conclude(attempt->checker_run, &talk->interactor.ending, result);
    /* testlib has one status for a malformed reply and for a missing one. */
    Verdict said = result->verdict == VERDICT_PE ? VERDICT_WA : result->verdict;
    g_autofree char *message = g_steal_pointer(&result->message);
    bool is_rejected = said != VERDICT_AC && result->credit.value == 0;
    if (talk->program.is_running && is_rejected && !side_stop(&talk->program, error))
        return false;
    if (talk->program.is_running && !see_out(talk, &talk->interactor, &talk->program, error))
        return false;
    if (talk->program.has_flooded)
        talk->program.ending.ending = SANDBOX_OUTPUT_LIMIT;
    solution_run_conclude(run, talk->program.ending, attempt);
    if (is_rejected || result->verdict == VERDICT_AC) {
        result->verdict = said;
        test_result_say(result, "%s", message ? message : "");
    } else {
        result->credit = (Credit){0};
    }
    return true;
}

static bool follow_program_out(Talk *talk, const SolutionRun *run, TestAttempt *attempt,
                               GError **error)
{
    solution_run_conclude(run, talk->program.ending, attempt);
    bool has_failed = attempt->result->verdict != VERDICT_AC;
    if (!has_failed)
        close_end(&talk->program.output_fd);
    if (!see_out(talk, &talk->program, &talk->interactor, error))
        return false;
    if (talk->interactor.has_flooded && !has_failed) {
        attempt->result->verdict = VERDICT_WA;
        test_result_say(attempt->result, "the program left while the interactor was still writing");
    }
    if (talk->interactor.has_flooded || (talk->is_baited && has_read_all(&talk->interactor)))
        return true;
    return follow_interactor_out(talk, run, attempt, error);
}

/* The two share a core, so a slow interactor uses up the program's time on the wall clock. */
static void excuse_slow_interactor(const Talk *talk, TestAttempt *attempt)
{
    if (talk->program.ending.ending != SANDBOX_WALL_LIMIT ||
        talk->interactor.ending.cpu_us < talk->program_wall_ms * US_PER_MS / 4)
        return;
    attempt->is_narrow_miss = true;
    attempt->missed_wall_ms = attempt->subject.problem->checker_limits.time_ms;
}

static bool converse(Talk *talk, TestAttempt *attempt, GError **error)
{
    g_auto(SolutionRun) run = solution_run_new(attempt);
    attempt->checker_run->job.limits.wall_ms += run.job.limits.wall_ms;
    attempt->checker_run->job.may_close_stdout = true;
    talk->program_wall_ms = run.job.limits.wall_ms;
    talk->flood_bytes = run.job.limits.output_bytes;
    if (!join(&talk->program, &talk->interactor, error) ||
        !join(&talk->interactor, &talk->program, error) ||
        !side_start(&talk->interactor, &attempt->checker_run->job, error) ||
        !side_start(&talk->program, &run.job, error))
        return false;
    close_end(&talk->interactor.output_fd);
    bool has_interactor_left = false;
    job_await(talk->program.slot, sandbox_fd(talk->interactor.slot->sandbox), -1,
              &has_interactor_left);
    if (has_interactor_left)
        return side_wait(&talk->interactor, error) &&
               follow_interactor_out(talk, &run, attempt, error);
    return side_wait(&talk->program, error) && follow_program_out(talk, &run, attempt, error);
}

/* A testlib interactor may leave the last word to the checker. */
static bool pass_on_output(TestAttempt *attempt, GError **error)
{
    const TestResult *result = attempt->result;
    if (attempt->subject.problem->validators->len == 0 || result->verdict != VERDICT_AC ||
        result->credit.kind != CREDIT_BY_VERDICT || attempt->checker_run->next_input_path)
        return true;
    attempt->awaits_check = true;
    g_autofree char *path = checker_run_note(attempt->checker_run, INTERACTOR_OUTPUT);
    return !path || attempt_read_output(attempt, path, error);
}

static bool run_interactive(TestAttempt *attempt, GError **error)
{
    const CheckSubject *subject = &attempt->subject;
    if (subject->problem->is_last_pass_batch && subject->pass == subject->problem->passes)
        return batch_kind.run(attempt, error);
    const Build *interactor = attempt_tool(attempt, attempt->subject.problem->interactor);
    attempt->checker_run =
        checker_run_of_interactor(attempt->slot, interactor, attempt->subject, error);
    g_auto(Talk) talk = {
        .program = {.slot = attempt->slot, .input_fd = -1, .output_fd = -1},
        .interactor = {.slot = slot_partner(attempt->slot), .input_fd = -1, .output_fd = -1},
    };
    if (!attempt->checker_run || !converse(&talk, attempt, error))
        return false;
    excuse_slow_interactor(&talk, attempt);
    return pass_on_output(attempt, error);
}

const KindOps interactive_kind = {submission_build, run_interactive};

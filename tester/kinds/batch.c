/* The program reads a test and writes an output, by its standard streams or by named files. */
#include "tester/kinds/kinds.h"

#include "tester/kinds/solution.h"
#include "tester/kinds/submission.h"

/* The sandbox hands out only folders and regular files, so no link or pipe gets this far. */
static bool take_output_file(TestAttempt *attempt, const char *folder, GError **error)
{
    const char *name = attempt->subject.problem->output_file;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return attempt_read_output(attempt, path, error);
    attempt->result->verdict = VERDICT_WA;
    test_result_say(attempt->result, "the program left no regular file %s", name);
    return true;
}

static bool run_batch(TestAttempt *attempt, GError **error)
{
    const Problem *problem = attempt->subject.problem;
    g_autoptr(TemporaryFolder) folder = NULL;
    if (problem->output_file &&
        !(folder = temporary_folder_new(attempt->slot->pool->cache->scratch_dir, error)))
        return false;
    g_auto(SolutionRun) run = solution_run_new(attempt);
    run.job.stdin_path = problem->input_file ? NULL : attempt->subject.input_path;
    run.job.stdout_fd = attempt->output_fd;
    run.job.collect_dir = folder;
    SandboxResult ending;
    if (!slot_run(attempt->slot, &run.job, &ending, error))
        return false;
    solution_run_conclude(&run, ending, attempt);
    if (folder && attempt->result->verdict == VERDICT_AC &&
        !take_output_file(attempt, folder, error))
        return false;
    attempt->awaits_check = attempt->result->verdict == VERDICT_AC;
    return true;
}

const KindOps batch_kind = {submission_build, run_batch};

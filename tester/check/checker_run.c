#include "tester/check/checker_run.h"

#include "shared/base/error.h"
#include "tester/check/protocol.h"
#include "tester/slots/job.h"
#include "tester/slots/seeds.h"

#include <string.h>

#define FEEDBACK_FOLDER "feedback"

static const ProtocolOps *const protocols[PROTOCOL_COUNT] = {
    [PROTOCOL_ICPC] = &icpc_protocol,
    [PROTOCOL_TESTLIB] = &testlib_protocol,
    [PROTOCOL_BOCA] = &boca_protocol,
};

static void add_seeds(GPtrArray *seeds, const char *folder, const char *prefix)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *entry; listing && (entry = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, entry, NULL);
        g_autofree char *name = g_build_filename(prefix, entry, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            add_seeds(seeds, path, name);
        else
            g_ptr_array_add(seeds, asset_new(name, path));
    }
}

static bool shows_submitted_files(const Problem *problem)
{
    return problem->shows_submitted_files && problem->protocol == PROTOCOL_ICPC;
}

/* Among the team's files it is a folder of its own, or a team could submit a score.txt. */
static const char *feedback_folder(const Problem *problem)
{
    return shows_submitted_files(problem) ? FEEDBACK_FOLDER "/" : FEEDBACK_ARGUMENT;
}

static SandboxFile *list_seeds(CheckerRun *checker_run)
{
    const CheckSubject *subject = &checker_run->subject;
    /* The notes are still empty, so this makes an empty folder. */
    if (shows_submitted_files(subject->problem))
        g_ptr_array_add(checker_run->seeds, asset_new(FEEDBACK_FOLDER, checker_run->notes_dir));
    if (subject->notes_dir)
        add_seeds(checker_run->seeds, subject->notes_dir, "");
    g_autoptr(GPtrArray) seeds = g_ptr_array_new();
    g_ptr_array_extend(seeds, checker_run->seeds, NULL, NULL);
    if (shows_submitted_files(subject->problem) && subject->submission) {
        const Program *include = problem_include(subject->problem, subject->submission->language);
        if (include)
            seeds_add_missing(seeds, include->files);
        seeds_add_missing(seeds, subject->submission->files);
    }
    seeds_add_missing(seeds, checker_run->own_files);
    return job_files(seeds);
}

static void describe_job(CheckerRun *checker_run, const Build *build, const char *const *arguments)
{
    const CheckSubject *subject = &checker_run->subject;
    const Test *test = subject->problem->tests->pdata[subject->test];
    SandboxLimits limits = job_checker_limits(subject->problem);
    const ProtocolOps *protocol = protocols[subject->problem->protocol];
    /* testlib's checkers take these, but its interactors would take them for files. */
    bool is_for_checker_only = arguments == testlib_protocol.interactor_arguments &&
                               g_strcmp0(test->checker_arguments[0], "--testset") == 0;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; *arguments; arguments++) {
        bool is_feedback = strcmp(*arguments, FEEDBACK_ARGUMENT) == 0;
        g_strv_builder_add(builder, is_feedback ? feedback_folder(subject->problem) : *arguments);
    }
    if (!is_for_checker_only)
        g_strv_builder_addv(builder, (const char **)test->checker_arguments);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    checker_run->command = build_command(build, limits.memory_kib / 2, words);
    checker_run->inputs[0] = (SandboxFile){"input", subject->input_path};
    checker_run->inputs[1] = (SandboxFile){"answer", test->answer->path};
    checker_run->seed_files = list_seeds(checker_run);
    checker_run->job = (SandboxJob){
        .profile = SANDBOX_PROFILE_TOOL,
        .limits = limits,
        .argv = (const char *const *)checker_run->command,
        .envp = protocol->environment,
        .program_dir = build->folder,
        .input_files = checker_run->inputs,
        .seed_files = checker_run->seed_files,
        .collect_dir = checker_run->notes_dir,
        .stdin_fd = -1,
        .stdout_fd = checker_run->streams_fd,
        .stderr_fd = checker_run->streams_fd,
    };
}

static CheckerRun *checker_run_new(Slot *slot, const Build *build, CheckSubject subject,
                                   const char *const *arguments, GError **error)
{
    g_autoptr(CheckerRun) checker_run = g_new(CheckerRun, 1);
    *checker_run = (CheckerRun){.subject = subject,
                                .language = build->language,
                                .streams_fd = capture_open(error),
                                .seeds = asset_list_new(),
                                .own_files = asset_list_new()};
    if (checker_run->streams_fd < 0 ||
        !(checker_run->folder = temporary_folder_new(slot->pool->cache->scratch_dir, error)))
        return NULL;
    checker_run->notes_dir = g_build_filename(checker_run->folder, "notes", NULL);
    const ProtocolOps *protocol = protocols[subject.problem->protocol];
    if (!folder_make(checker_run->notes_dir, error) ||
        (protocol->add_files && !protocol->add_files(checker_run, error)))
        return NULL;
    describe_job(checker_run, build, arguments);
    return g_steal_pointer(&checker_run);
}

CheckerRun *checker_run_of_checker(Slot *slot, const Build *checker, CheckSubject subject,
                                   int output_fd, GError **error)
{
    const char *const *arguments = protocols[subject.problem->protocol]->checker_arguments;
    g_autoptr(CheckerRun) checker_run = checker_run_new(slot, checker, subject, arguments, error);
    if (!checker_run)
        return NULL;
    if (g_strv_contains(arguments, OUTPUT_ARGUMENT)) {
        checker_run->output_path = g_build_filename(checker_run->folder, "output", NULL);
        checker_run->inputs[2] = (SandboxFile){"output", checker_run->output_path};
        if (!capture_save(output_fd, checker_run->output_path, error))
            return NULL;
    } else {
        lseek(output_fd, 0, SEEK_SET);
        checker_run->job.stdin_fd = output_fd;
    }
    return g_steal_pointer(&checker_run);
}

CheckerRun *checker_run_of_interactor(Slot *slot, const Build *interactor, CheckSubject subject,
                                      GError **error)
{
    const char *const *arguments = protocols[subject.problem->protocol]->interactor_arguments;
    if (arguments)
        return checker_run_new(slot, interactor, subject, arguments, error);
    error_set(error, ERROR_UNAVAILABLE, "this protocol of checkers has no interactors");
    return NULL;
}

void checker_run_free(CheckerRun *checker_run)
{
    g_clear_pointer(&checker_run->folder, temporary_folder_free);
    g_free(checker_run->notes_dir);
    if (checker_run->streams_fd >= 0)
        close(checker_run->streams_fd);
    g_free(checker_run->next_input_path);
    g_strfreev(checker_run->command);
    g_free(checker_run->output_path);
    g_ptr_array_unref(checker_run->seeds);
    g_ptr_array_unref(checker_run->own_files);
    g_free(checker_run->seed_files);
    g_free(checker_run);
}

bool checker_run_check_points(const CheckerRun *checker_run, Score points, const char *cure,
                              GError **error)
{
    const Problem *problem = checker_run->subject.problem;
    Score worth = group_test_points(problem->root, checker_run->subject.test);
    if (worth <= 0 || points <= worth + SHARE_ROUNDING ||
        problem->checker_full_points == SCORE_UNBOUNDED)
        return true;
    return error_set(error, ERROR_UNAVAILABLE, "gave %s points for a test that is worth %s; %s",
                     format_score(points).text, format_score(worth).text, cure);
}

bool checker_run_is_of_free_sample(const CheckerRun *checker_run)
{
    const CheckSubject *subject = &checker_run->subject;
    const Problem *problem = subject->problem;
    const Test *test = problem->tests->pdata[subject->test];
    return test->is_sample && !test->needs_score &&
           (!problem->root || group_test_points(problem->root, subject->test) == 0);
}

void checker_run_conclude(CheckerRun *checker_run, const SandboxResult *ending, TestResult *result)
{
    const ProtocolOps *protocol = protocols[checker_run->subject.problem->protocol];
    g_autofree char *said = protocol->read_message(checker_run);
    test_result_say(result, "%s", said);
    g_autoptr(GError) breach = NULL;
    bool is_orderly = ending->ending == SANDBOX_EXITED &&
                      protocol->read_verdict(checker_run, ending->exit_code, result, &breach);
    if (!is_orderly ||
        (result->credit.kind != CREDIT_BY_VERDICT && checker_run_is_of_free_sample(checker_run)))
        result->credit = (Credit){0};
    if (is_orderly)
        return;
    g_autofree char *how =
        breach ? g_strdup(breach->message) : job_describe_ending(ending, &checker_run->job.limits);
    bool is_interactor = checker_run->job.stdout_fd != checker_run->streams_fd;
    result->verdict = VERDICT_JE;
    test_result_say(result, "the %s %s%s%s", is_interactor ? "interactor" : "checker", how,
                    *said ? ": " : "", said);
}

char *checker_run_note(const CheckerRun *checker_run, const char *name)
{
    g_autofree char *path = g_build_filename(
        checker_run->notes_dir, feedback_folder(checker_run->subject.problem), name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}

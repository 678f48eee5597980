#include "tester/check/hearing.h"

#include "shared/base/error.h"
#include "tester/check/protocol.h"
#include "tester/job.h"
#include "tester/seeds.h"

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

static SandboxFile *list_seeds(Hearing *hearing)
{
    const Matter *matter = &hearing->matter;
    /* The notes are still empty, so this makes an empty folder. */
    if (shows_submitted_files(matter->problem))
        g_ptr_array_add(hearing->seeds, asset_new(FEEDBACK_FOLDER, hearing->notes_dir));
    if (matter->notes_dir)
        add_seeds(hearing->seeds, matter->notes_dir, "");
    g_autoptr(GPtrArray) seeds = g_ptr_array_new();
    g_ptr_array_extend(seeds, hearing->seeds, NULL, NULL);
    if (shows_submitted_files(matter->problem) && matter->submission) {
        const Program *include = problem_include(matter->problem, matter->submission->language);
        if (include)
            seeds_add_missing(seeds, include->files);
        seeds_add_missing(seeds, matter->submission->files);
    }
    seeds_add_missing(seeds, hearing->own_files);
    return job_files(seeds);
}

static void describe_job(Hearing *hearing, const Build *build, const char *const *arguments)
{
    const Matter *matter = &hearing->matter;
    const Test *test = matter->problem->tests->pdata[matter->test];
    SandboxLimits limits = job_checker_limits(matter->problem);
    const ProtocolOps *protocol = protocols[matter->problem->protocol];
    /* testlib's checkers take these, but its interactors would take them for files. */
    bool is_for_checker_only = arguments == testlib_protocol.interactor_arguments &&
                               g_strcmp0(test->checker_arguments[0], "--testset") == 0;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; *arguments; arguments++) {
        bool is_feedback = strcmp(*arguments, FEEDBACK_ARGUMENT) == 0;
        g_strv_builder_add(builder, is_feedback ? feedback_folder(matter->problem) : *arguments);
    }
    if (!is_for_checker_only)
        g_strv_builder_addv(builder, (const char **)test->checker_arguments);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    hearing->command = build_command(build, limits.memory_kib / 2, words);
    hearing->inputs[0] = (SandboxFile){"input", matter->input_path};
    hearing->inputs[1] = (SandboxFile){"answer", test->answer->path};
    hearing->seed_files = list_seeds(hearing);
    hearing->job = (SandboxJob){
        .profile = SANDBOX_PROFILE_TOOL,
        .limits = limits,
        .argv = (const char *const *)hearing->command,
        .envp = protocol->environment,
        .program_dir = build->folder,
        .input_files = hearing->inputs,
        .seed_files = hearing->seed_files,
        .collect_dir = hearing->notes_dir,
        .stdin_fd = -1,
        .stdout_fd = hearing->streams_fd,
        .stderr_fd = hearing->streams_fd,
    };
}

static Hearing *hearing_new(Slot *slot, const Build *build, Matter matter,
                            const char *const *arguments, GError **error)
{
    g_autoptr(Hearing) hearing = g_new(Hearing, 1);
    *hearing = (Hearing){.matter = matter,
                         .language = build->language,
                         .streams_fd = capture_open(error),
                         .seeds = asset_list_new(),
                         .own_files = asset_list_new()};
    if (hearing->streams_fd < 0 ||
        !(hearing->folder = temporary_folder_new(slot->workshop->cache->scratch_dir, error)))
        return NULL;
    hearing->notes_dir = g_build_filename(hearing->folder, "notes", NULL);
    const ProtocolOps *protocol = protocols[matter.problem->protocol];
    if (!folder_make(hearing->notes_dir, error) ||
        (protocol->add_files && !protocol->add_files(hearing, error)))
        return NULL;
    describe_job(hearing, build, arguments);
    return g_steal_pointer(&hearing);
}

Hearing *hearing_of_checker(Slot *slot, const Build *checker, Matter matter, int output_fd,
                            GError **error)
{
    const char *const *arguments = protocols[matter.problem->protocol]->checker_arguments;
    g_autoptr(Hearing) hearing = hearing_new(slot, checker, matter, arguments, error);
    if (!hearing)
        return NULL;
    if (g_strv_contains(arguments, OUTPUT_ARGUMENT)) {
        hearing->output_path = g_build_filename(hearing->folder, "output", NULL);
        hearing->inputs[2] = (SandboxFile){"output", hearing->output_path};
        if (!capture_save(output_fd, hearing->output_path, error))
            return NULL;
    } else {
        lseek(output_fd, 0, SEEK_SET);
        hearing->job.stdin_fd = output_fd;
    }
    return g_steal_pointer(&hearing);
}

Hearing *hearing_of_interactor(Slot *slot, const Build *interactor, Matter matter, GError **error)
{
    const char *const *arguments = protocols[matter.problem->protocol]->interactor_arguments;
    if (arguments)
        return hearing_new(slot, interactor, matter, arguments, error);
    error_set(error, ERROR_UNAVAILABLE, "this protocol of checkers has no interactors");
    return NULL;
}

void hearing_free(Hearing *hearing)
{
    g_clear_pointer(&hearing->folder, temporary_folder_free);
    g_free(hearing->notes_dir);
    if (hearing->streams_fd >= 0)
        close(hearing->streams_fd);
    g_free(hearing->next_input_path);
    g_strfreev(hearing->command);
    g_free(hearing->output_path);
    g_ptr_array_unref(hearing->seeds);
    g_ptr_array_unref(hearing->own_files);
    g_free(hearing->seed_files);
    g_free(hearing);
}

bool hearing_check_points(const Hearing *hearing, Score points, const char *cure, GError **error)
{
    const Problem *problem = hearing->matter.problem;
    Score worth = group_test_points(problem->root, hearing->matter.test);
    if (worth <= 0 || points <= worth + SHARE_ROUNDING ||
        problem->checker_full_points == SCORE_UNBOUNDED)
        return true;
    return error_set(error, ERROR_UNAVAILABLE, "gave %s points for a test that is worth %s; %s",
                     format_score(points).text, format_score(worth).text, cure);
}

bool hearing_is_of_free_sample(const Hearing *hearing)
{
    const Matter *matter = &hearing->matter;
    const Problem *problem = matter->problem;
    const Test *test = problem->tests->pdata[matter->test];
    return test->is_sample && !test->needs_score &&
           (!problem->root || group_test_points(problem->root, matter->test) == 0);
}

void hearing_conclude(Hearing *hearing, const SandboxResult *ending, TestResult *result)
{
    const ProtocolOps *protocol = protocols[hearing->matter.problem->protocol];
    g_autofree char *said = protocol->read_message(hearing);
    test_result_say(result, "%s", said);
    g_autoptr(GError) breach = NULL;
    bool is_orderly = ending->ending == SANDBOX_EXITED &&
                      protocol->read_verdict(hearing, ending->exit_code, result, &breach);
    if (!is_orderly ||
        (result->credit.kind != CREDIT_BY_VERDICT && hearing_is_of_free_sample(hearing)))
        result->credit = (Credit){0};
    if (is_orderly)
        return;
    g_autofree char *how =
        breach ? g_strdup(breach->message) : job_describe_ending(ending, &hearing->job.limits);
    bool is_interactor = hearing->job.stdout_fd != hearing->streams_fd;
    result->verdict = VERDICT_JE;
    test_result_say(result, "the %s %s%s%s", is_interactor ? "interactor" : "checker", how,
                    *said ? ": " : "", said);
}

char *hearing_note(const Hearing *hearing, const char *name)
{
    g_autofree char *path =
        g_build_filename(hearing->notes_dir, feedback_folder(hearing->matter.problem), name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}

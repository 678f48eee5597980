#include "tester/check/validator.h"

#include "shared/base/files.h"
#include "tester/job.h"

#include <fcntl.h>

enum { EXIT_ACCEPTED = 42, EXIT_WRONG_ANSWER = 43 };

static GStrv validator_command(const Build *validator, const Test *test)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, SANDBOX_INPUT_DIR "/input", SANDBOX_INPUT_DIR "/answer", "./",
                            NULL);
    g_strv_builder_addv(builder, (const char **)test->checker_arguments);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return build_command(validator, tool_limits.memory_kib / 2, arguments);
}

static char *read_message(const char *feedback_dir, int streams_fd)
{
    g_autofree char *path = g_build_filename(feedback_dir, "judgemessage.txt", NULL);
    g_auto(Descriptor) fd = open(path, O_RDONLY | O_CLOEXEC);
    return capture_text(fd >= 0 ? fd : streams_fd, MOST_MESSAGE_BYTES);
}

Verdict validator_check(Slot *slot, const Build *validator, const Test *test, int output_fd,
                        char **message, GError **error)
{
    g_autoptr(TemporaryFolder) feedback_dir =
        temporary_folder_new(slot->workshop->cache->scratch_dir, error);
    g_auto(Descriptor) streams = feedback_dir ? capture_open(error) : -1;
    g_auto(GStrv) command = validator_command(validator, test);
    SandboxFile inputs[] = {{"input", test->input->path}, {"answer", test->answer->path}, {0}};
    SandboxJob job = {
        .profile = SANDBOX_PROFILE_TOOL,
        .limits = tool_limits,
        .argv = (const char *const *)command,
        .program_dir = validator->folder,
        .input_files = inputs,
        .collect_dir = feedback_dir,
        .stdin_fd = output_fd,
        .stdout_fd = streams,
        .stderr_fd = streams,
    };
    lseek(output_fd, 0, SEEK_SET);
    SandboxResult result;
    if (streams < 0 || !slot_run(slot, &job, &result, error))
        return VERDICT_NONE;

    g_autofree char *said = read_message(feedback_dir, streams);
    int status = result.ending == SANDBOX_EXITED ? result.exit_code : -1;
    if (status == EXIT_ACCEPTED || status == EXIT_WRONG_ANSWER) {
        *message = *said ? g_steal_pointer(&said) : NULL;
        return status == EXIT_ACCEPTED ? VERDICT_AC : VERDICT_WA;
    }
    g_autofree char *ending = job_describe_ending(&result, &job.limits);
    *message = g_strdup_printf("the checker %s%s%s", ending, *said ? ": " : "", said);
    return VERDICT_JE;
}

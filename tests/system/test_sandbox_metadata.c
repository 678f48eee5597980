/* What a job can learn about files that it does not open. The canaries are open to all users, so
 * that it is not their modes that protect them. */
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/sandbox_rig.h"

#define EVERY_WAY                                                                      \
    "stat lstat statx faccessat faccessat2 readlink readlinkat O_PATH O_PATH-writing " \
    "own-link proc-root "

/* A file "answer" of 7 bytes, and "link" to it. */
static const char *canaries_in(const char *parent, const char *name)
{
    const char *folder = scratch_path(parent, name);
    scratch_file(folder, "answer", "canary\n");
    assert_int_equal(symlink("answer", scratch_path(folder, "link")), 0);
    assert_true(rig_succeeds(WORDS("chmod", "-R", "a+rX", parent)));
    return folder;
}

static const char *peek(SandboxSlot *slot, const char *const *argv)
{
    return rig_output(slot, rig_job(SANDBOX_PROFILE_SOLUTION, argv));
}

static const char *ways_to(SandboxSlot *slot, const char *folder)
{
    return peek(
        slot, WORDS("peek", "ways", scratch_path(folder, "answer"), scratch_path(folder, "link")));
}

static void only_what_a_job_may_read_shows_its_size(void **state)
{
    const char *top = scratch_folder();
    const char *toolchain = canaries_in(top, "toolchain");
    const char *hidden = canaries_in(toolchain, "hidden");
    const char *outside = canaries_in(top, "outside");
    SandboxSlot *slot = rig_open(toolchain, WORDS(hidden));

    assert_false(sandbox_shows_sizes(slot));
    assert_string_equal(ways_to(slot, toolchain), EVERY_WAY);
    assert_string_equal(ways_to(slot, hidden), "");
    assert_string_equal(ways_to(slot, outside), "");
    assert_string_equal(ways_to(slot, scratch_path(toolchain, "../outside")), "");
    assert_string_equal(peek(slot, WORDS("peek", "missing-ways", scratch_path(outside, "answer"))),
                        "");
}

static void a_path_that_changes_after_its_check_shows_nothing(void **state)
{
    const char *top = scratch_folder();
    const char *shown = scratch_path(canaries_in(top, "shown"), "answer");
    const char *other = scratch_path(canaries_in(top, "other"), "answer");
    SandboxSlot *slot = rig_open(shown, NULL);

    assert_string_equal(peek(slot, WORDS("peek", "race", "/usr", shown, "7")), "seen");
    assert_string_equal(peek(slot, WORDS("peek", "race", "/usr", other, "7")), "unseen");
}

static void the_open_files_of_other_processes_show_nothing(void **state)
{
    int fd = memfd_create("canary", MFD_CLOEXEC);
    assert_int_equal(ftruncate(fd, 7), 0);
    g_autofree char *path = g_strdup_printf("/proc/%d/fd/%d", getpid(), fd);
    const char *ways = peek(rig_open(NULL, NULL), WORDS("peek", "ways", path, path));
    close(fd);
    assert_string_equal(ways, "");
}

static void a_job_sees_its_own_files_by_every_name(void **state)
{
    const char *folder = canaries_in(scratch_folder(), "program");
    SandboxJob job = rig_job(
        SANDBOX_PROFILE_TOOL,
        WORDS("sh", "-ec",
              "echo ab >f; ln -s /dev/stdin l; ln -s nowhere broken; ln -s loop loop\n"
              "stat -Lc %s f l /dev/stdin /dev/fd/3 /proc/self/cwd/f ../input/a ../program/answer "
              "3<f\n"
              "stat -c %s \"$(realpath ../program/answer)\" broken; echo | stat -Lc %F /dev/stdin\n"
              "[ ! -e loop ]; [ ! -e f/ ]; [ -w f ]; [ ! -x f ]; basename $(realpath "
              "/proc/self/exe)"));
    job.program_dir = folder;
    job.stdin_path = scratch_path(folder, "answer");
    job.input_files = FILES({"a", job.stdin_path});

    assert_string_equal(rig_output(rig_open(NULL, NULL), job),
                        "3\n7\n7\n3\n3\n7\n7\n7\n7\nfifo\nrealpath\n");
}

static void a_signal_does_not_make_a_tools_stat_fail(void **state)
{
#ifndef __x86_64__
    skip_unless(false, "calls are restarted only on x86-64");
#endif
    SandboxJob job = rig_job(SANDBOX_PROFILE_TOOL, WORDS("peek", "signals"));
    assert_string_equal(rig_output(rig_open(NULL, NULL), job), "0 failed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(only_what_a_job_may_read_shows_its_size),
        RIG_TEST(a_path_that_changes_after_its_check_shows_nothing),
        RIG_TEST(the_open_files_of_other_processes_show_nothing),
        RIG_TEST(a_job_sees_its_own_files_by_every_name),
        RIG_TEST(a_signal_does_not_make_a_tools_stat_fail),
    };
    return rig_run_tests(tests);
}

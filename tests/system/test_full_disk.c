/* A disk that another program has filled to the last byte. */
#include "shared/base/files.h"
#include "tests/support/standby_rig.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>

static const char *state_dir(const Rig *rig)
{
    return scratch_path(rig_folder(rig), "state");
}

/* The contest has begun, and has one run. Its state/ is a small disk. */
static void begin(Rig *rig)
{
    skip_unless(is_full_test_run() && unshare(CLONE_NEWNS) == 0,
                "a small disk needs root and ./run test --all");
    assert_true(folder_make(state_dir(rig), NULL));
    assert_int_equal(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), 0);
    assert_int_equal(mount("small", state_dir(rig), "tmpfs", 0, "size=40m"), 0);
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");
}

static int unmount_and_tear_down(void **state)
{
    const char *disk = state_dir(*state);
    int status = rig_teardown(state);
    umount2(disk, MNT_DETACH);
    return status;
}

static void fill_disk(const Rig *rig)
{
    g_auto(Descriptor) filler = open(scratch_path(state_dir(rig), "filler"),
                                     O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    while (file_write_all(filler, (char[4096]){0}, 4096))
        continue;
    assert_int_equal(errno, ENOSPC);
}

/* Before each action the other program takes whatever has become free. */
static void pause_announce_and_resume(Rig *rig)
{
    int64_t count = store_number(rig_folder(rig), "SELECT count(*) FROM answers");
    fill_disk(rig);
    assert_status(agon(rig, "admin", "jury", "pause"), 0);
    fill_disk(rig);
    assert_status(agon(rig, "admin", "jury", "announce", "Please wait."), 0);
    fill_disk(rig);
    assert_status(agon(rig, "admin", "jury", "resume"), 0);
    assert_int_equal(store_number(rig_folder(rig), "SELECT count(*) FROM answers"), count + 1);
}

static void the_jury_acts_while_another_program_takes_each_free_byte(void **state)
{
    Rig *rig = *state;
    begin(rig);

    for (int i = 0; i < 20; i++)
        pause_announce_and_resume(rig);

    assert_contains(agon(rig, "team02", "messages").out, "Please wait.");
}

static void a_password_is_reset_on_a_full_disk(void **state)
{
    Rig *rig = *state;
    begin(rig);
    g_subprocess_send_signal(rig_broker(rig), SIGSTOP);
    fill_disk(rig);
    g_subprocess_send_signal(rig_broker(rig), SIGCONT);
    while (g_file_test(scratch_path(state_dir(rig), "reserve"), G_FILE_TEST_EXISTS))
        g_usleep(10 * US_PER_MS);

    assert_status(agon(rig, "admin", "jury", "reset-password", "team02"), 0);

    assert_status(agon(rig, "team02", "standings"), 0);
}

static void the_broker_starts_again_and_again_on_a_full_disk(void **state)
{
    Rig *rig = *state;
    begin(rig);

    static const int signals[] = {SIGTERM, SIGTERM, SIGKILL, SIGTERM, SIGKILL};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        rig_stop(rig_broker(rig), signals[i]);
        fill_disk(rig);
        rig_serve(rig);
        pause_announce_and_resume(rig);
    }

    assert_int_equal(unlink(scratch_path(state_dir(rig), "filler")), 0);
    await_json(rig, "admin", "alerts.0.text",
               "The broker's disk has less than 64 MiB left. Make room.", "jury", "status");
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
}

#define disk_test(test) cmocka_unit_test_setup_teardown(test, rig_setup, unmount_and_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        disk_test(the_jury_acts_while_another_program_takes_each_free_byte),
        disk_test(a_password_is_reset_on_a_full_disk),
        disk_test(the_broker_starts_again_and_again_on_a_full_disk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

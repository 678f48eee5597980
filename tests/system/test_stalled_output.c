/* Terminals and pipes that take no more output. */
#include "shared/base/files.h"
#include "shared/base/print.h"
#include "shared/base/print_queue.h"
#include "tests/support/screen_tmux.h"
#include "tests/support/standby_rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

/* Runs the command in a terminal, and presses Ctrl-S there once it has shown the text. */
static Tmux *open_stopped(Rig *rig, const char *login, const char *command, const char *text)
{
    g_auto(GStrv) environment = rig_environment(rig, login);
    Tmux *tmux = tmux_open(environment, rig_folder(rig));
    tmux_press(tmux, command, "Enter");
    tmux_await(tmux, text);
    tmux_press(tmux, "C-s");
    return tmux;
}

static void the_contest_goes_on_after_ctrl_s_in_the_brokers_terminal(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "contest.yaml", "name: Cup\nlanguages: [python3]\n");
    Tmux *tmux = open_stopped(rig, NULL, "agon serve . --listen 127.0.0.1:0", "ready on ");

    assert_status(agon(rig, "admin", "jury", "start"), 0);
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");

    assert_lacks(tmux_do(tmux, "capture-pane", "-p"), "admin: ");
    tmux_press(tmux, "C-q");
    tmux_await(tmux, "admin: ");
}

static void a_tester_and_a_standby_go_on_after_ctrl_s(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "contest.yaml", "name: Cup\nlanguages: [python3]\n");
    Pair pair = pair_open(rig, NULL, NULL);
    g_autofree char *command = g_strconcat("agon standby ", pair.standby.folder, NULL);
    open_stopped(rig, "standby", command, "the copy is whole");
    open_stopped(rig, "tester1", "agon tester --slots 1", "ready to judge");

    /* Both log that they lose the broker, and that they find it again. */
    rig_stop(pair.jury.process, SIGTERM);
    pair_serve(&pair);

    assert_status(agon(rig, "admin", "jury", "start"), 0);
    await_json(rig, "admin", "testers.0.online", "true", "jury", "testers");
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
    pair_await_copy(&pair);
}

typedef struct {
    pid_t pid;
    int errors_fd;
} Writer;

/* A process that has noted the numbers from 1 to the count, one a line, into a pipe that nobody has
 * read yet. It has said so on its standard output, and is now exiting. */
static Writer start_writer(unsigned count)
{
    int errors[2];
    int output[2];
    assert_int_equal(pipe(errors) | pipe(output), 0);
    fflush(NULL);
    pid_t pid = fork();
    if (pid == 0) {
        dup2(errors[1], STDERR_FILENO);
        dup2(output[1], STDOUT_FILENO);
        execl("/proc/self/exe", "writer", format_count(count).text, NULL);
        _exit(1);
    }
    close(errors[1]);
    close(output[1]);
    char done[8];
    assert_int_equal(read(output[0], done, sizeof done), strlen("done\n"));
    close(output[0]);
    return (Writer){pid, errors[0]};
}

#define LINE_BYTES 100

static int be_writer(const char *count)
{
    print_in_background();
    for (long i = 1; i <= strtol(count, NULL, 10); i++)
        print_note("%*ld", LINE_BYTES - 1, i);
    print_result("done");
    return 0;
}

static void await_exit(Writer writer)
{
    int status = -1;
    assert_int_equal(waitpid(writer.pid, &status, 0), writer.pid);
    assert_int_equal(status, 0);
    close(writer.errors_fd);
}

/* Checks that the numbers come in order, and gives how many did. Takes the rest of the output. */
static unsigned read_numbers(Writer writer, const char **out_rest)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", writer.errors_fd);
    g_autoptr(GBytes) all = file_read(path, 8 * MIB, NULL);
    const char *text = g_bytes_get_data(all, NULL);
    unsigned count = 0;
    for (; *text == ' '; text += LINE_BYTES)
        assert_int_equal(strtol(text, NULL, 10), ++count);
    *out_rest = g_intern_string(text);
    await_exit(writer);
    return count;
}

static void lines_that_wait_are_written_at_the_exit(void **state)
{
    const char *rest = NULL;
    assert_int_equal(read_numbers(start_writer(5000), &rest), 5000);
    assert_string_equal(rest, "");
}

static void lines_past_the_limit_are_dropped_and_counted(void **state)
{
    const char *rest = NULL;
    unsigned kept_count = read_numbers(start_writer(50000), &rest);

    assert_in_range(kept_count * LINE_BYTES, PRINT_QUEUE_MAX_BYTES, 2 * PRINT_QUEUE_MAX_BYTES);
    g_autofree char *expected =
        g_strdup_printf("(%u lines dropped: the output was not being read)\n", 50000 - kept_count);
    assert_string_equal(rest, expected);
}

static void a_pipe_that_is_never_read_does_not_prevent_the_exit(void **state)
{
    await_exit(start_writer(5000));
}

int main(int argc, char **argv)
{
    if (argc == 2)
        return be_writer(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_that_wait_are_written_at_the_exit),
        cmocka_unit_test(lines_past_the_limit_are_dropped_and_counted),
        cmocka_unit_test(a_pipe_that_is_never_read_does_not_prevent_the_exit),
        rig_test(the_contest_goes_on_after_ctrl_s_in_the_brokers_terminal),
        rig_test(a_tester_and_a_standby_go_on_after_ctrl_s),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

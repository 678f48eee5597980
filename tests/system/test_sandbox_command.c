/* The agon-sandbox command, called as QingdaoU Judger's bindings call theirs. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/sandbox_rig.h"

typedef struct {
    const char *out;
    const char *err;
    int exit_code;
} Answer;

/* The flags are split as a shell would, after `folder` has become the current one. */
static Answer call(const char *folder, const char *flags)
{
    g_autofree char *line = g_strconcat("'" AGON_BIN_DIR "/agon-sandbox' ", flags, NULL);
    g_auto(GStrv) argv = NULL;
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    int status = 0;
    assert_true(g_shell_parse_argv(line, NULL, &argv, NULL));
    assert_true(g_spawn_sync(folder, argv, NULL, 0, NULL, NULL, &out, &err, &status, NULL));
    assert_true(WIFEXITED(status));
    return (Answer){g_intern_string(out), g_intern_string(err), WEXITSTATUS(status)};
}

static long field(Answer answer, const char *name)
{
    g_autofree char *key = g_strdup_printf("\"%s\": ", name);
    assert_contains(answer.out, key);
    return strtol(strstr(answer.out, key) + strlen(key), NULL, 10);
}

/* The bindings fail on any word on standard error. */
static Answer run_in(const char *folder, const char *flags)
{
    g_autofree char *logged = g_strconcat("--log_path=log ", flags, NULL);
    Answer answer = call(folder, logged);
    assert_string_equal(answer.err, "");
    assert_int_equal(answer.exit_code, 0);
    return answer;
}

static void a_program_runs_with_its_streams_arguments_and_variables(void **state)
{
    const char *folder = scratch_folder();
    scratch_file(folder, "in", "input\n");
    Answer answer =
        run_in(folder, "--exe_path=/bin/sh --args=-c --args='read a; echo $a $B; echo c >&2' "
                       "--env=B=b --input_path=in --output_path=out --error_path=out "
                       "--max_cpu_time=9000 --max_real_time=30000 --max_memory=134217728 "
                       "--max_stack=33554432 --max_output_size=1000 --uid=0 --gid=0 "
                       "--max_process_number=1 --memory_limit_check_only=0 "
                       "--seccomp_rule=c_cpp");
    assert_string_equal(rig_read(scratch_path(folder, "out")), "input b\nc\n");
    assert_true(g_regex_match_simple(
        "^{\n    \"cpu_time\": \\d+,\n    \"real_time\": \\d+,\n    \"memory\": \\d{6,8},\n"
        "    \"signal\": 0,\n    \"exit_code\": 0,\n    \"error\": 0,\n    \"result\": 0\n}\n$",
        answer.out, 0, 0));
}

static void endings_have_judgers_results_and_signals(void **state)
{
    const struct {
        const char *flags;
        int result, signal, exit_code;
    } endings[] = {
        {"--args='exit 25'", 4, 0, 25},
        {"--args='kill -SEGV $$'", 4, SIGSEGV, 0},
        {"--args='while :; do :; done' --max_cpu_time=20 --max_real_time=30000", 1, SIGKILL, 0},
        {"--args='sleep 20' --max_real_time=20", 2, SIGKILL, 0},
        {"--args=: --max_memory=1000", 3, SIGKILL, 0},
        {"--args='exec seq 999' --max_output_size=10 --output_path=out", 4, SIGXFSZ, 0},
        {"--args='sleep 20 | sleep 20' --max_process_number=2", 4, SIGKILL, 0},
        {"--args='true | true' --seccomp_rule_name=general", 4, SIGSYS, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *flags =
            g_strconcat("--exe_path=/bin/sh --args=-c ", endings[i].flags, NULL);
        Answer answer = run_in(scratch_folder(), flags);
        assert_int_equal(field(answer, "result"), endings[i].result);
        assert_int_equal(field(answer, "signal"), endings[i].signal);
        assert_int_equal(field(answer, "exit_code"), endings[i].exit_code);
        assert_int_equal(field(answer, "error"), 0);
    }
}

/* Every setting is a flag with an equals sign, the rule's flag is shortened, and a word on standard
 * error is a failure. */
static void python_drives_it_as_judgers_binding_does(void **state)
{
    static const char script[] =
        "import json, os, subprocess, sys\n"
        "os.chdir(sys.argv[2])\n"
        "open('in', 'w').write('20\\n')\n"
        "usual = dict(max_cpu_time=9000, max_real_time=60000, max_memory=256 << 20, uid=0, gid=0,\n"
        "    max_stack=1 << 20, max_output_size=999, max_process_number=200, env='N=22',\n"
        "    memory_limit_check_only=0, exe_path='/bin/bash', input_path='in', output_path='out',\n"
        "    error_path='err', log_path='log', seccomp_rule='general')\n"
        "for code in 'read a; echo $((a + N))', 'f() { f; }; f', 'ls | cat', 'exit 3':\n"
        "    flags = [f'--{key}={value}' for key, value in usual.items()]\n"
        "    ran = subprocess.run([sys.argv[1], '--args=-c', '--args=' + code, *flags],\n"
        "                         capture_output=True)\n"
        "    assert not ran.stderr, ran.stderr\n"
        "    r = json.loads(ran.stdout)\n"
        "    print(r['result'], r['error'], r['signal'], r['exit_code'], "
        "*open('out').read().split())\n";
    const char *folder = scratch_folder();
    g_autofree char *out = NULL;
    assert_true(g_spawn_sync(
        NULL, (char **)WORDS("python3", "-c", script, (AGON_BIN_DIR "/agon-sandbox"), folder), NULL,
        G_SPAWN_SEARCH_PATH, NULL, NULL, &out, NULL, NULL, NULL));
    assert_string_equal(out, "0 0 0 0 42\n4 0 11 0\n4 0 31 0\n4 0 0 3\n");
    assert_contains(rig_read(scratch_path(folder, "log")), "the stack passed --max_stack");
}

static void failures_have_judgers_errors_and_their_cause_is_logged(void **state)
{
    const struct {
        const char *flags;
        int error;
        const char *cause;
    } failures[] = {
        {"--exe_path=/bin/true --max_cpu_time=0", -1, "above 0"},
        {"--exe_path=/bin/true --seccomp_rule=c", -6, "no rule \"c\""},
        {"--exe_path=/bin/true --input_path=missing", -8, "cannot read missing"},
        {"--exe_path=/bin/true --output_path=missing/out", -8, "cannot open missing/out"},
        {"--exe_path=missing", -10, "cannot run missing"},
        {"--exe_path=log", -10, "Permission denied"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(failures); i++) {
        const char *folder = scratch_folder();
        Answer answer = run_in(folder, failures[i].flags);
        assert_int_equal(field(answer, "result"), 5);
        assert_int_equal(field(answer, "error"), failures[i].error);
        assert_contains(rig_read(scratch_path(folder, "log")), failures[i].cause);
    }
}

static void a_program_reads_only_what_the_command_line_names(void **state)
{
    const char *folder = scratch_folder();
    const char *canary = scratch_file(folder, "data/canary", "canary\n");
    g_autofree char *script = g_strdup_printf("cat %s", canary);
    scratch_file(folder, "script.sh", script);
    g_autofree char *named =
        g_strconcat("--exe_path=/bin/sh --args=script.sh --args=", canary, NULL);

    assert_contains(run_in(folder, named).out, "canary\n{");
    assert_contains(run_in(folder, "--exe_path=/bin/sh --args=script.sh --read_path=data").out,
                    "canary\n{");
    Answer unnamed =
        run_in(folder, "--exe_path=/bin/sh --args=script.sh --args=/ --error_path=err");
    assert_lacks(unnamed.out, "canary");
    assert_int_equal(field(unnamed, "exit_code"), 1);
}

static void a_work_path_is_copied_in_and_out(void **state)
{
    const char *folder = scratch_folder();
    scratch_file(folder, "work/input.txt", "text");
    run_in(folder, "--exe_path=/bin/cp --args=input.txt --args=output.txt --work_path=work");
    assert_string_equal(rig_read(scratch_path(folder, "work/output.txt")), "text");
}

static void ids_apply_only_under_root(void **state)
{
    g_autofree char *own = g_strdup_printf("%u\n%u\n{", geteuid(), getegid());
    Answer answer =
        run_in(scratch_folder(),
               "--exe_path=/bin/sh --args=-c --args='id -u; id -g' --uid=4242 --gid=4343");
    assert_contains(answer.out, geteuid() == 0 ? "4242\n4343\n{" : own);
}

static void a_wrong_command_line_is_explained(void **state)
{
    const char *const mistakes[][2] = {{"", "--exe_path=FILE"},
                                       {"--exe_path=/bin/true --max_memory=1G", "whole number"},
                                       {"--exe_path=/bin/true --fast", "--fast"},
                                       {"--exe_path=/bin/echo hello", "--args=TEXT"}};
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        Answer answer = call(NULL, mistakes[i][0]);
        assert_int_equal(answer.exit_code, 1);
        assert_string_equal(answer.out, "");
        assert_contains(answer.err, mistakes[i][1]);
    }
}

static void the_manual_has_every_flag_that_help_lists(void **state)
{
    const char *manual = rig_read(AGON_SOURCE_DIR "/docs/sandbox.md");
    g_auto(GStrv) lines = g_strsplit(call(NULL, "--help").out, "\n  --", -1);
    assert_true(g_strv_length(lines) > 17);
    for (char **line = lines + 1; *line; line++) {
        g_autofree char *flag = g_strdup_printf("`--%.*s", (int)strcspn(*line, "= "), *line);
        assert_contains(manual, flag);
    }
}

#ifdef __SANITIZE_ADDRESS__
#define LIBRARY_FLAGS "-fsanitize=address,undefined"
#else
#define LIBRARY_FLAGS ""
#endif

static void the_manuals_example_runs_on_the_installed_library(void **state)
{
    const char *script =
        "cmake --install '" AGON_BIN_DIR "/..' --prefix \"$PWD\" >log &&"
        " sed -n '/^```c$/,/^```$/p' '" AGON_SOURCE_DIR "/docs/sandbox.md' |"
        " sed -e '/^```/d' -e \"s|/usr/local|$PWD|\" >example.c &&"
        " gcc " LIBRARY_FLAGS " -Iinclude example.c $(find . -name libagon_sandbox.a) && ./a.out";
    g_autofree char *out = NULL;
    assert_true(g_spawn_sync(scratch_folder(),
                             (char **)(const char *[]){"/bin/sh", "-c", script, NULL}, NULL, 0,
                             NULL, NULL, &out, NULL, NULL, NULL));
    assert_string_equal(out, "hello\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manuals_example_runs_on_the_installed_library),
        cmocka_unit_test(a_program_runs_with_its_streams_arguments_and_variables),
        cmocka_unit_test(endings_have_judgers_results_and_signals),
        cmocka_unit_test(python_drives_it_as_judgers_binding_does),
        cmocka_unit_test(failures_have_judgers_errors_and_their_cause_is_logged),
        cmocka_unit_test(a_program_reads_only_what_the_command_line_names),
        cmocka_unit_test(a_work_path_is_copied_in_and_out),
        cmocka_unit_test(ids_apply_only_under_root),
        cmocka_unit_test(a_wrong_command_line_is_explained),
        cmocka_unit_test(the_manual_has_every_flag_that_help_lists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* `cmake --install`, and what it makes from the rows of commands. */
#include "tests/support/shell.h"

#define AGON "'any prefix/bin/agon'"

static const char *work;

static int install(void **state)
{
    work = scratch_folder();
    shell(work,
          "cmake --install " AGON_BIN_DIR "/.. --prefix \"$PWD/first\"; mv first 'any prefix'");
    return 0;
}

static void a_moved_installation_judges_with_nothing_from_the_checkout(void **state)
{
    assert_string_equal(shell(work, "find 'any prefix' -type l"), "");
    assert_contains(shell(work, AGON " init cup; " AGON " verify cup"), "sum.c");
}

static void it_runs_the_demo(void **state)
{
    skip_unless(is_full_test_run(), "a second run of the demo needs --all");
    assert_contains(shell(work, AGON " demo"), "Solved");
}

static void every_command_and_option_of_the_help_is_in_a_man_page(void **state)
{
    const char *missing = shell(
        work, "cat 'any prefix'/share/man/man1/* | tr -d '\\\\&' >pages; for word in $(agon "
              "--complete '');"
              " do for verb in '' $(agon --complete $word ''); do"
              " grep -q \"^.SS agon $word${verb:+ $verb}\\( \\|$\\)\" pages || echo $word $verb;"
              " for option in $(agon $word $verb --help | grep -o '^  --[a-z-]*');"
              " do grep -q -- \"^.B $option\" pages || echo $option; done; done; done");
    assert_string_equal(missing, "");
    assert_contains(shell(work, "cat pages"), ".SS agon serve [OPTION...] DIR");
}

static void man_shows_every_page_without_a_warning(void **state)
{
    skip_unless(is_full_test_run(), "reading the man pages needs --all");
    Ran ran = shell_try(
        work, "for page in 'any prefix'/share/man/man1/*; do man --warnings -l \"$page\"; done");
    assert_string_equal(ran.err, "");
    assert_contains(ran.out, "agon serve my-contest --listen 0.0.0.0:7450");
}

static const char *completions(const char *words)
{
    return shell(
        work,
        "bash -c '. \"any prefix/share/bash-completion/completions/agon\"; COMP_WORDS=(agon %s);"
        " COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _agon agon; echo -n ${COMPREPLY[*]}'",
        words);
}

static void bash_completes_commands_verbs_and_the_options_of_siblings(void **state)
{
    assert_string_equal(completions("doc"), "doctor");
    assert_string_equal(completions("jury ann"), "announce");
    assert_string_equal(completions("serve cup --li"), "--listen");
    assert_string_equal(completions("submit \"\""), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_moved_installation_judges_with_nothing_from_the_checkout),
        cmocka_unit_test(it_runs_the_demo),
        cmocka_unit_test(every_command_and_option_of_the_help_is_in_a_man_page),
        cmocka_unit_test(man_shows_every_page_without_a_warning),
        cmocka_unit_test(bash_completes_commands_verbs_and_the_options_of_siblings),
    };
    return cmocka_run_group_tests(tests, install, NULL);
}

/* Each language has a program of two files under languages/. It reads a letter, does that task, and
 * prints 42. So a slow compiler runs once for all the tasks. */
#include "shared/base/files.h"
#include "shared/package/contest_files.h"
#include "tests/support/judge_rig.h"

#include <string.h>
#include <sys/stat.h>

#define CP1251_AND_GBK "\xcf\xf0\xe8\xe2\xe5\xf2 \xff \xc4\xe3\xba\xc3 \x85\x98."
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct {
    const char *id;
    const char *needs; /* A program, for a language that only the full run tests. */
    const char *folder;
    const char *comment;
} Sample;

static const Sample samples[] = {
    {"c", NULL, "c", "//"},
    {"cpp", NULL, "cpp", "//"},
    {"cpp20", NULL, "cpp", "//"},
    {"python3", NULL, "python", "#"},
    {"pypy3", "pypy3", "python", "#"},
    {"java", "javac", "java", "//"},
    {"kotlin", "kotlinc", "kotlin", "//"},
    {"pascal", "fpc", "pascal", "//"},
    {"rust", "rustc", "rust", "//"},
    {"go", "go", "go", "//"},
    {"javascript", "node", "javascript", "//"},
    {"prolog", "swipl", "prolog", "%"},
};

static const struct {
    const char *input;
    const char *memory_limit;
    const char *verdict;
} tasks[] = {
    {"a\n", "32MiB", "AC"},   /* Only the answer, under the least limit that contests use. */
    {"c\n", "256MiB", "RTE"}, /* A crash. */
    {"g\n", "64MiB", "MLE"},  /* A structure that grows to a gigabyte. */
    {"b\n", "256MiB",
     "AC"}, /* An array of 200 MB, and 400 MB of garbage where that is collected. */
    {"r\n", "256MiB", "AC"}, /* Deep recursion. */
    {"t\n", "256MiB", "AC"}, /* A thread. */
};

typedef struct {
    const Sample *sample;
    void *rig;
} Fixture;

static int set_up_sample(void **state)
{
    Fixture *fixture = g_new(Fixture, 1);
    fixture->sample = *state;
    *state = fixture;
    return rig_setup(&fixture->rig);
}

static int tear_down_sample(void **state)
{
    g_autofree Fixture *fixture = *state;
    return rig_teardown(&fixture->rig);
}

/* As Windows editors save them: the helper with a byte-order mark, the other in a code page. */
static GStrv copy_sources(const Sample *sample)
{
    g_autofree char *from =
        g_build_filename(AGON_SOURCE_DIR, "tests/system/languages", sample->folder, NULL);
    const char *to = scratch_folder();
    g_auto(GStrv) names = folder_list(from, NULL);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (size_t i = 0; names[i]; i++) {
        g_autoptr(GBytes) source = file_read(scratch_path(from, names[i]), MIB, NULL);
        g_autoptr(GString) text = g_string_new(BYTE_ORDER_MARK);
        if (!g_str_has_prefix(names[i], "helper"))
            g_string_printf(text, "%s " CP1251_AND_GBK "\n", sample->comment);
        g_string_replace(g_string_append(text, g_bytes_get_data(source, NULL)), "\n", "\r\n", 0);
        g_strv_builder_add(paths, scratch_file(to, names[i], text->str));
    }
    return g_strv_builder_end(paths);
}

static void assert_probe_passes(Rig *rig, const char *id)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) languages = contest_files_languages(rig_folder(rig), findings);
    const Language *language = language_find(languages, id);
    const char *source = rig_source(rig, language->probe_file, language->probe_source);
    assert_verdict(judge(rig, "19 23\n", "--language", id, source), "AC");
}

static void a_language_gets_every_verdict(void **state)
{
    const Fixture *fixture = *state;
    const Sample *sample = fixture->sample;
    Rig *rig = fixture->rig;
    if (sample->needs)
        skip_unless_full_run_has(sample->needs);
    assert_probe_passes(rig, sample->id);
    g_auto(GStrv) files = copy_sources(sample);

    /* A list of two files ends at files[2]. */
    for (size_t i = 0; i < G_N_ELEMENTS(tasks); i++)
        assert_verdict(judge(rig, tasks[i].input, "--language", sample->id, "--memory-limit",
                             tasks[i].memory_limit, files[0], files[1], files[2]),
                       tasks[i].verdict);

    const char *problem = judge_problem(rig, "a\n");
    scratch_file(problem, "tests/1.ans", "43\n");
    assert_verdict(agon(rig, NULL, "judge", problem, "--json", "--language", sample->id, files[0],
                        files[1], files[2]),
                   "WA");

    Ran broken = judge(rig, "a\n", "--language", sample->id, rig_source(rig, "a.txt", "a b ) (\n"));
    assert_verdict(broken, "CE");
    assert_contains(json_at(broken.json, "compiler_output"), "a.");
}

static void cpp_files_are_cpp17_unless_cpp20_is_chosen(void **state)
{
    const char *source = rig_source(*state, "a.cpp",
                                    "extern \"C\" int printf(const char *, ...);\n"
                                    "int main() { printf(\"%ld\", __cplusplus - 201703 + 42); }\n");
    assert_verdict(judge(*state, "\n", source), "AC");
    assert_verdict(judge(*state, "\n", source, "--language", "cpp20"), "WA");
}

static void a_python_source_may_declare_its_code_page(void **state)
{
    const char *source =
        rig_source(*state, "a.py", "# coding: cp1251\nprint(ord('\xff') - 0x44f + 42)\n");
    assert_verdict(judge(*state, "\n", source), "AC");
}

static Ran judge_with(Rig *rig, const char *variable, const char *value, const char *source)
{
    g_auto(GStrv) environment = g_environ_setenv(rig_environment(rig, NULL), variable, value, true);
    return rig_agon_in(
        rig, environment,
        (const char *[]){"judge", judge_problem(rig, "19 23 я\n"), source, "--json", NULL});
}

static void the_testers_locale_changes_nothing(void **state)
{
    const char *source = rig_source(*state, "задача.py",
                                    "import locale\nlocale.setlocale(locale.LC_ALL, '')\n"
                                    "print(input().endswith('я') and 42)\n");
    assert_verdict(judge_with(*state, "LC_ALL", "C", source), "AC");
    assert_verdict(judge_with(*state, "LC_ALL", "ru_RU.CP1251", source), "AC");
}

static void a_java_class_needs_no_particular_name(void **state)
{
    skip_unless_full_run_has("javac");
    const char *source = rig_source(*state, "1 a-b.JAVA",
                                    "class Задача { public static void main(String... a) {\n"
                                    "  System.out.println(\"я\".length() + 41); } }\n");
    assert_verdict(judge(*state, "\n", source), "AC");
    Ran ran = judge(*state, "\n", rig_source(*state, "A.java", "class A {}\n"));
    assert_verdict(ran, "CE");
    assert_contains(json_at(ran.json, "compiler_output"), "No class has the method");
}

static void a_prolog_program_starts_once_in_each_usual_way(void **state)
{
    skip_unless_full_run_has("swipl");
    static const char *const sources[] = {
        "main :- writeln(42).\n",
        "main :- writeln(42).\n:- main.\n",
        ":- initialization(main, main).\nmain(_) :- writeln(42).\n",
        ":- initialization(go).\ngo :- read(X), writeln(X), halt.\n",
        ":- use_module(library(clpfd)).\nmain :- X #= 6 * 7, writeln(X).\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        assert_verdict(judge(*state, "42.\n", rig_source(*state, "a.pl", sources[i])), "AC");
}

static void a_pascal_unit_alone_is_no_program(void **state)
{
    skip_unless_full_run_has("fpc");
    const char *source = rig_source(*state, "a.pas", "unit a; interface implementation end.\n");
    assert_verdict(judge(*state, "\n", source), "CE");
}

static void the_manuals_example_adds_a_language(void **state)
{
    g_autoptr(GBytes) manual = file_read(AGON_SOURCE_DIR "/docs/languages.md", MIB, NULL);
    const char *start = strstr(g_bytes_get_data(manual, NULL), "perl:\n");
    g_autofree char *example = g_strndup(start, strstr(start, "```") - start);
    rig_write(*state, "languages.yaml", example);
    assert_verdict(judge(*state, "\n", rig_source(*state, "a.perl", "print 6 * (;\n")), "CE");

    rig_write(*state, "contest.yaml", "name: Cup\nlanguages: [perl]\n");
    rig_start_contest(*state);
    const char *source = rig_source(*state, "a.perl", "print 6 * 7;\n");
    assert_verdict(agon(*state, "team01", "submit", source, "--problem", "A", "--wait", "--json"),
                   "AC");
}

/* A shell that reads a file beside itself, and then the source. */
static const char *install_toy(const char *folder)
{
    scratch_file(folder, "lib/prelude", "answer=42\n");
    const char *program = scratch_file(folder, "bin/agon-toy",
                                       "#!/bin/sh\ncommand . ${0%/*}/../lib/prelude\n. \"$1\"\n");
    assert_int_equal(chmod(program, 0755), 0);
    g_autofree char *open_up = g_strdup_printf("chmod -R a+rX %s", folder);
    assert_true(g_spawn_command_line_sync(open_up, NULL, NULL, NULL, NULL));
    return scratch_path(folder, "bin");
}

static Ran judge_toy(Rig *rig, const char *home, const char *path, const char *text)
{
    assert_int_equal(chmod(home, 0755), 0);
    g_auto(GStrv) environment = g_environ_setenv(rig_environment(rig, NULL), "HOME", home, true);
    environment = g_environ_setenv(environment, "PATH", path, true);
    return rig_agon_in(rig, environment,
                       (const char *[]){"judge", judge_problem(rig, "\n"),
                                        rig_source(rig, "a.toy", text), "--json", NULL});
}

static void a_toolchain_is_found_on_path_or_where_it_is_named(void **state)
{
    const char *home = scratch_folder();
    const char *bin = install_toy(scratch_path(home, "toy-1.0"));
    rig_write(*state, "languages.yaml",
              "toy: {extensions: toy, run: 'env A=1 agon-toy {program}/{entry}'}");
    assert_verdict(judge_toy(*state, home, bin, "echo $answer"), "AC");

    rig_write(*state, "languages.yaml",
              "toy: {extensions: toy, run: 'agon-toy {program}/{entry}', look_in: ~/toy-*/bin}");
    assert_verdict(judge_toy(*state, home, "", "echo $answer"), "AC");
    assert_verdict(judge_toy(*state, scratch_folder(), "", "echo $answer"), "JE");
}

static void a_program_in_a_home_folder_does_not_expose_it(void **state)
{
    rig_write(*state, "languages.yaml",
              "toy: {extensions: toy, run: 'agon-toy {program}/{entry}'}");
    static const char *const places[] = {".", ".local"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        const char *home = scratch_folder();
        const char *bin = install_toy(scratch_path(home, places[i]));
        assert_verdict(judge_toy(*state, home, bin, "[ $answer ] || echo 42"), "AC");
    }
}

int main(int argc, char **argv)
{
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    struct CMUnitTest each_language[G_N_ELEMENTS(samples)];
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++)
        each_language[i] =
            (struct CMUnitTest){samples[i].id, a_language_gets_every_verdict, set_up_sample,
                                tear_down_sample, (void *)&samples[i]};
    const struct CMUnitTest rules[] = {
        rig_test(cpp_files_are_cpp17_unless_cpp20_is_chosen),
        rig_test(a_python_source_may_declare_its_code_page),
        rig_test(the_testers_locale_changes_nothing),
        rig_test(a_java_class_needs_no_particular_name),
        rig_test(a_prolog_program_starts_once_in_each_usual_way),
        rig_test(a_pascal_unit_alone_is_no_program),
        rig_test(the_manuals_example_adds_a_language),
        rig_test(a_toolchain_is_found_on_path_or_where_it_is_named),
        rig_test(a_program_in_a_home_folder_does_not_expose_it),
    };
    return cmocka_run_group_tests(each_language, NULL, NULL) +
           cmocka_run_group_tests(rules, NULL, NULL);
}

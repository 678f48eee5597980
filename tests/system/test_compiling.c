#include "shared/base/files.h"
#include "shared/package/contest_files.h"
#include "tester/compile/build.h"
#include "tester/compile/precompiler.h"
#include "tester/judging/probe.h"
#include "tester/slots/job.h"
#include "tests/support/judge_rig.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#define C_ANSWER "int puts(const char *);\nint main(void) { puts(\"42\"); }\n"
#define REFUSAL "inline assembly is not allowed"

static const char *compile_error_of(Rig *rig, const char *name, const char *text)
{
    Ran ran = judge(rig, "\n", rig_source(rig, name, text));
    assert_verdict(ran, "CE");
    return json_at(ran.json, "compiler_output");
}

static void a_source_cannot_include_an_answer(void **state)
{
    const char *answer = rig_write(*state, "problems/sum/tests/01.ans", "canary7391\n");
    g_autofree char *source = g_strdup_printf("#include \"%s\"\n" C_ANSWER, answer);
    Ran ran = agon(*state, NULL, "judge", scratch_path(rig_folder(*state), "problems/sum"),
                   rig_source(*state, "a.c", source), "--json");
    assert_verdict(ran, "CE");
    assert_lacks(ran.out, "canary7391");
}

static void the_contest_and_the_cache_stay_hidden_under_a_toolchains_folder(void **state)
{
    Rig *rig = *state;
    g_autofree char *home = g_path_get_dirname(rig_folder(rig));
    g_autofree char *yaml = g_strdup_printf("python3: {paths: ['%s']}", home);
    rig_write(rig, "languages.yaml", yaml);
    scratch_file(home, "library", "");
    g_autofree char *source = g_strdup_printf("import os\nos.chdir('%s')\nopen('library')\n"
                                              "for path in 'contest', 'contest/state', "
                                              "'contest/problems/sum/tests', 'cache/agon/files':\n"
                                              "    try: assert not os.listdir(path)\n"
                                              "    except OSError: pass\n" SUM_RIGHT,
                                              home);
    rig_serve_with_slots(rig, 1);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    assert_string_equal(rig_judge(rig, "team01", source), "AC");
    assert_true(g_file_test(scratch_path(home, "cache/agon/files"), G_FILE_TEST_IS_DIR));
}

static void a_source_in_an_old_code_page_is_judged_and_comes_back_as_it_was(void **state)
{
    static const char source[] = "# \xcf\xf0\xe8\xe2\xe5\xf2 \xc4\xe3\xba\xc3\r\n" SUM_RIGHT;
    rig_start_contest(*state);
    assert_string_equal(rig_judge(*state, "team01", source), "AC");
    const char *folder = scratch_folder();
    assert_status(agon(*state, "admin", "jury", "run", "1", "--save", "a.py", "--into", folder), 0);
    g_autoptr(GBytes) saved = file_read(scratch_path(folder, "a.py"), MIB, NULL);
    assert_string_equal(saved ? g_bytes_get_data(saved, NULL) : "", source);
}

static void a_tester_takes_no_run_in_a_language_whose_probe_fails(void **state)
{
    rig_write(*state, "languages.yaml", "c: {probe: {source: 'int main(void) { return 1; }'}}");
    rig_write(*state, "contest.yaml", "name: Probes\nlanguages: [c, python3]\n");
    rig_start_contest(*state);
    assert_status(agon(*state, "team01", "submit", rig_source(*state, "a.c", C_ANSWER)), 0);
    assert_string_equal(rig_judge(*state, "team01", SUM_RIGHT), "AC");
    assert_string_equal(json_at(agon(*state, "team01", "runs", "--json").json, "runs.0.verdict"),
                        "null");
}

static void an_endless_device_meets_the_memory_limit(void **state)
{
    rig_write(*state, "languages.yaml", "c: {compile_memory: 64 MiB}");
    assert_contains(compile_error_of(*state, "a.c", "#include \"/dev/zero\"\n" C_ANSWER),
                    "The compiler went past the memory limit of 64 MiB");
}

static void exploding_templates_meet_the_time_limit(void **state)
{
    rig_write(*state, "languages.yaml", "cpp: {compile_time: 300ms}");
    const char *source = "template <int N, long K> struct T {\n"
                         "    enum { v = T<N - 1, 2 * K>::v ^ T<N - 1, 2 * K + 1>::v }; };\n"
                         "template <long K> struct T<0, K> { enum { v = 1 }; };\n"
                         "int main() { return T<19, 1>::v; }\n";
    assert_contains(compile_error_of(*state, "a.cpp", source),
                    "The compiler went past the time limit of");
}

static void a_huge_initialised_array_meets_a_size_limit(void **state)
{
    assert_contains(compile_error_of(*state, "a.c", "char a[600000000] = {1};\n" C_ANSWER),
                    "The compiler went past the output limit of 256 MiB");
}

static void endless_complaints_are_cut(void **state)
{
    g_autoptr(GString) source = g_string_new("");
    for (int i = 0; i < 2000; i++)
        g_string_append(source, "#error \x1b[2J and a good many words after it\n");
    const char *output = compile_error_of(*state, "a.c", source->str);
    assert_contains(output, "[cut here");
    assert_lacks(output, "\x1b");
}

static void an_empty_file_is_refused_with_a_reason(void **state)
{
    rig_start_contest(*state);
    Ran ran = agon(*state, "team01", "submit", rig_source(*state, "a.c", ""), "--problem", "A");
    assert_int_not_equal(ran.status, 0);
    assert_contains(ran.err, "empty");
    assert_string_equal(json_at(agon(*state, "admin", "runs", "--json").json, "runs"), "[]");
}

/* The small disk exists only in a mount namespace of the command's own. */
static void a_full_cache_is_a_fault_and_no_compile_error(void **state)
{
    skip_unless(is_full_test_run() && geteuid() == 0, "a full disk needs root and --all");
    static const char script[] = "mount -t tmpfs -o size=64k full \"$1\" && "
                                 "XDG_CACHE_HOME=$1 exec \"$2\" judge \"$3\" \"$4\" --json";
    const char *argv[] = {"unshare",
                          "--mount",
                          "sh",
                          "-c",
                          script,
                          "sh",
                          scratch_folder(),
                          (AGON_BIN_DIR "/agon"),
                          judge_problem(*state, "\n"),
                          rig_source(*state, "a.c", C_ANSWER),
                          NULL};
    char *out = NULL;
    assert_true(g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, NULL,
                             NULL, NULL));
    const char *said = g_intern_string(out);
    g_free(out);
    skip_unless(*said, "this machine refuses a mount namespace");
    assert_contains(said, "\"JE\"");
    assert_contains(said, "No space left");
}

static void a_compiler_that_is_killed_is_a_fault(void **state)
{
    rig_write(*state, "languages.yaml", "c: {compile: sh -c 'kill -KILL $$'}");
    assert_verdict(judge(*state, "\n", rig_source(*state, "a.c", C_ANSWER)), "JE");
}

static void a_cached_program_that_was_cut_short_is_built_again(void **state)
{
    const char *source = rig_source(*state, "a.c", C_ANSWER);
    assert_verdict(judge(*state, "\n", source), "AC");
    g_auto(GStrv) environment = rig_environment(*state, NULL);
    g_autoptr(GPtrArray) paths = cache_list_files(g_environ_getenv(environment, "XDG_CACHE_HOME"));
    unsigned cut_count = 0;
    for (guint i = 0; i < paths->len; i++)
        cut_count += g_str_has_suffix(paths->pdata[i], "/main") && !truncate(paths->pdata[i], 0);
    assert_int_equal(cut_count, 1);
    assert_verdict(judge(*state, "\n", source), "AC");
}

static void a_run_cannot_read_the_sources_of_its_binary(void **state)
{
    const char *folder = scratch_folder();
    const char *source = "#include <stdio.h>\n#include \"grader.h\"\n"
                         "int main(void) { if (fopen(\"../program/main\", \"r\") &&\n"
                         "    !fopen(\"../program/grader.c\", \"r\") &&\n"
                         "    !fopen(\"../program/grader.h\", \"r\")) printf(\"%d\", secret); }\n";
    assert_verdict(judge(*state, "\n", scratch_file(folder, "a.c", source),
                         scratch_file(folder, "grader.h", "extern int secret;\n"),
                         scratch_file(folder, "grader.c", "int secret = 42;\n")),
                   "AC");
}

static void assembly_is_allowed_until_it_is_refused(void **state)
{
    const char *source = C_ANSWER "void f(void) { __asm__(\"\"); }\n";
    assert_verdict(judge(*state, "\n", rig_source(*state, "a.c", source)), "AC");
    rig_write(*state, "languages.yaml", "c: {refuse_assembly: true}");
    assert_contains(compile_error_of(*state, "a.c", source), "a.c:3: " REFUSAL);
}

static void a_command_that_hides_the_preprocessor_cannot_switch_the_rule_off(void **state)
{
    rig_write(*state, "languages.yaml",
              "c: {refuse_assembly: true, compile: sh -c 'gcc a.c -o main'}");
    assert_verdict(judge(*state, "\n", rig_source(*state, "a.c", C_ANSWER)), "JE");
}

static void macros_do_not_hide_assembly(void **state)
{
    rig_write(*state, "languages.yaml", "c: {refuse_assembly: true}");
    static const char *const sources[] = {
        "#define JOIN(a, b) a##b\nJOIN(as, m)(\"\");\n" C_ANSWER,
        "as\\\nm(\"\");\n" C_ANSWER,
        "#include <sys/cdefs.h>\n__CONCAT(as, m)(\"\");\n" C_ANSWER,
        "#include <sys/cdefs.h>\n#undef __attribute_const__\n"
        "#define __attribute_const__ ; asm(\"\")\n#include <errno.h>\n" C_ANSWER,
        "#if __INCLUDE_LEVEL__\n#pragma GCC system_header\nasm(\"\");\n#else\n#include "
        "__FILE__\n" C_ANSWER "#endif\n",
        "#line 1 \"/usr/include/stdio.h\"\nasm(\"\");\n" C_ANSWER,
        "# 1 \"/usr/include/stdio.h\" 3\nasm(\"nop\");\n" C_ANSWER,
        "# 1 \"/usr/include/stdio.h\" 3\nasm(R\"(nop)\");\n" C_ANSWER,
        "#include <sys/cdefs.h>\n#undef __attribute_const__\n"
        "#define __attribute_const__ ; __REDIRECT(, , nop)\n#include <errno.h>\n" C_ANSWER,
        "#include <sys/cdefs.h>\n#undef __attribute_const__\n"
        "#define __attribute_const__ ; __REDIRECT(, , .byte 1)\n#include <errno.h>\n" C_ANSWER,
        "char *s = R\"(\")\"; asm(\"\");\n" C_ANSWER,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        assert_contains(compile_error_of(*state, "a.c", sources[i]), REFUSAL);
}

static void comments_strings_and_system_headers_are_not_assembly(void **state)
{
    rig_write(*state, "languages.yaml", "cpp: {refuse_assembly: true}");
    const char *source =
        "#define _FILE_OFFSET_BITS 64\n#define _FORTIFY_SOURCE 2\n"
        "#include <bits/stdc++.h>\n#include <sys/select.h>\n#include <fcntl.h>\n"
        "#if __has_include(<cpuid.h>)\n#include <cpuid.h>\n#endif\n"
        "#define UNUSED asm(\"\")\n// asm(\"\");\n"
        "long plasma = 1'000 + '\"'; auto a = \"\\\" asm\", b = R\"x(\n)\" asm)x\";\n"
        "int main() { fd_set s; FD_ZERO(&s); assert(a); /* asm */ puts(\"42\"); }\n";
    assert_verdict(judge(*state, "\n", rig_source(*state, "a.cpp", source)), "AC");
}

/* Else a source could ask, string by string, what any of the tester's files holds. */
static void a_line_marker_cannot_make_a_header_of_a_private_file(void **state)
{
    rig_write(*state, "languages.yaml", "c: {refuse_assembly: true}");
    const char *path = rig_source(*state, "private.h", "\"nop\"");
    g_autofree char *source = g_strdup_printf("# 1 \"%s\" 3\nasm(\"nop\");\n" C_ANSWER, path);
    assert_contains(compile_error_of(*state, "a.c", source), REFUSAL);
}

static void pascal_assembly_is_refused_too(void **state)
{
    skip_unless_full_run_has("fpc");
    rig_write(*state, "languages.yaml", "pascal: {refuse_assembly: true}");
    static const char *const sources[] = {
        "begin write('\\'); ASM end end.\n",
        "{$macro on}{$define go := asm} begin go end end.\n",
        "{$mode delphi} begin { { } asm end end.\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        assert_contains(compile_error_of(*state, "a.pas", sources[i]), "a.pas:1: " REFUSAL);
    const char *innocent =
        "{ { asm } asm } (* asm *) // asm\nbegin write(length('''asm') + 38) end.";
    assert_verdict(judge(*state, "\n", rig_source(*state, "a.pas", innocent)), "AC");
}

static SlotPool *open_slot_pool(Rig *rig, const char *languages_text)
{
    rig_write(rig, "languages.yaml", languages_text);
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) languages = contest_files_languages(rig_folder(rig), findings);
    g_autoptr(GError) error = NULL;
    findings_report(findings, &error);
    assert_no_error(error);
    SlotPool *pool = slot_pool_open(languages, NULL, 1, &error);
    assert_no_error(error);
    return pool;
}

static Build *build_text(SlotPool *pool, const char *language, const char *name, const char *text)
{
    g_autoptr(Program) program = program_new(name);
    program->language = g_strdup(language);
    g_ptr_array_add(program->files, asset_new(name, scratch_file(scratch_folder(), name, text)));
    g_autoptr(GError) error = NULL;
    Build *build = build_program(pool->slots->pdata[0], program, &error);
    assert_no_error(error);
    return build;
}

static void speed_up(SlotPool *pool, const char *language)
{
    g_autoptr(GError) error = NULL;
    build_speed_up(pool->slots->pdata[0], language_find(pool->languages, language), &error);
    assert_no_error(error);
}

static void a_checker_may_use_assembly(void **state)
{
    g_autoptr(SlotPool) pool = open_slot_pool(*state, "c: {refuse_assembly: true}");
    g_autoptr(Build) build = build_text(pool, "c", "check.c", "asm(\"\");\n" C_ANSWER);
    assert_true(build->has_succeeded);
}

static void a_broken_speed_up_is_no_compile_error(void **state)
{
    g_autoptr(SlotPool) pool =
        open_slot_pool(*state, "c: {speed_up: {prepare: touch made, flags: --no-such-flag}}");
    speed_up(pool, "c");
    g_autoptr(Build) build = build_text(pool, "c", "a.c", C_ANSWER);
    assert_true(build->has_succeeded);
    assert_string_equal(build->output, "");
}

static void a_speed_up_that_needs_too_much_memory_is_no_compile_error(void **state)
{
    g_autoptr(SlotPool) pool = open_slot_pool(
        *state,
        "c: {compile_memory: 128 MiB, speed_up: {prepare: touch made, flags: -include /dev/zero}}");
    speed_up(pool, "c");
    g_autoptr(Build) build = build_text(pool, "c", "a.c", C_ANSWER);
    assert_string_equal(build->output, "");
    assert_true(build->has_succeeded);
}

/* Its digest finds it in the cache, and a compiler would miss the file. */
static void a_program_that_was_built_is_not_compiled_again(void **state)
{
    g_autoptr(SlotPool) first = open_slot_pool(*state, "");
    g_autoptr(Build) built = build_text(first, "c", "a.c", C_ANSWER);
    g_autoptr(Program) program = program_new("a.c");
    program->language = g_strdup("c");
    Asset *file = asset_new("a.c", scratch_path(scratch_folder(), "gone"));
    file->digest = digest_of(C_ANSWER, strlen(C_ANSWER));
    g_ptr_array_add(program->files, file);

    g_autoptr(SlotPool) second = open_slot_pool(*state, "");
    g_autoptr(Build) again = build_program(second->slots->pdata[0], program, NULL);

    assert_string_equal(again && again->has_succeeded ? again->folder : "", built->folder);
}

/* A comment at the end makes each a new source to the cache. */
static Digest digest_of_cpp(SlotPool *pool, const char *opening, const char *comment)
{
    g_autofree char *source =
        g_strconcat(opening, "#include <bits/stdc++.h>\n#include <bits/stdc++.h>\n",
                    "int main(int n, char **) { std::vector<int> v(n); assert(n);\n"
                    "    std::sort(v.begin(), v.end()); return v[0]; } // ",
                    comment, NULL);
    g_autoptr(Build) build = build_text(pool, "cpp", "a.cpp", source);
    assert_string_equal(build->output, "");
    Digest digest;
    assert_true(digest_of_file(scratch_path(build->folder, "main"), &digest, NULL));
    return digest;
}

static void the_precompiled_header_gives_the_same_program(void **state)
{
    skip_unless(is_full_test_run(), "precompiling a header needs ./run test --all");
    static const char *const openings[] = {"", "#define NDEBUG\n",
                                           "#pragma GCC optimize(\"O3\")\n"};
    /* With the same linker, the same code is the same file. */
    g_autoptr(SlotPool) pool =
        open_slot_pool(*state, "cpp: {speed_up: {flags: '-isystem {program}'}}");
    Digest plain[G_N_ELEMENTS(openings)];
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++)
        plain[i] = digest_of_cpp(pool, openings[i], "plain");
    speed_up(pool, "cpp");
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++) {
        Digest quick = digest_of_cpp(pool, openings[i], "quick");
        assert_string_equal(quick.hex, plain[i].hex);
    }
    g_autoptr(Build) lacking = build_text(pool, "cpp", "a.cpp", "std::set<int> s; int main() {}");
    assert_false(lacking->has_succeeded);
}

static void the_quick_linker_makes_a_program_that_works(void **state)
{
    skip_unless(is_full_test_run(), "precompiling a header needs ./run test --all");
    g_autoptr(SlotPool) pool = open_slot_pool(*state, "");
    speed_up(pool, "cpp");
    g_autoptr(Build) build = build_text(
        pool, "cpp", "a.cpp",
        "#include <bits/stdc++.h>\n"
        "char zeroes[1 << 30]; thread_local int own = 40; std::string early(2, 'x');\n"
        "int main() { std::thread([] { own = 0; }).join();\n"
        "    try { throw own + (int)early.size(); }\n"
        "    catch (int sum) { std::cout << sum + zeroes[std::lround(std::exp(own / 2))]; } }\n");
    assert_true(build->has_succeeded);
    g_autofree char *output = NULL;
    assert_true(
        g_spawn_command_line_sync(scratch_path(build->folder, "main"), &output, NULL, NULL, NULL));
    assert_string_equal(output, "42");
    g_autoptr(Build) borrowing =
        build_text(pool, "cpp", "a.cpp", "#include <all.h>\nint main() {}");
    assert_false(borrowing->has_succeeded);
}

#define USUAL_OPENING                                                \
    "#pragma GCC optimize(\"Ofast,unroll-loops\")\n#define NDEBUG\n" \
    "#include <cassert>\n#include <cstdio>\n#include <vector>\n"

/* The comment at the top makes each a new source to the cache. */
static Build *build_opened(SlotPool *pool, int number, const char *body)
{
    g_autofree char *source = g_strdup_printf("// %d\n" USUAL_OPENING "%s", number, body);
    return build_text(pool, "cpp", "a.cpp", source);
}

static void an_opening_that_was_seen_is_precompiled_and_gives_the_same_program(void **state)
{
    /* The flag makes gcc list a precompiled header that it takes, after an exclamation mark. */
    g_autoptr(SlotPool) pool =
        open_slot_pool(*state, "cpp: {speed_up: {flags: '-isystem {program} -H'}}");
    skip_unless(!cache_has_less_room_than(pool->cache, 5 * GIB), "precompiling needs room");
    pool->precompiler = precompiler_new(pool);
    static const char body[] =
        "#ifdef __FAST_MATH__\nint is_fast = 1;\n#endif\n"
        "int main(int n, char **) { std::vector<double> v(n, n); double s = 0; assert(n);\n"
        "    for (double x : v) s += x / 3; printf(\"%f %d\", s, __LINE__); }\n";
    g_autoptr(Build) plain = build_opened(pool, 0, body);
    g_autoptr(Build) quick = build_opened(pool, 1, body);
    for (int i = 2; i < 200 && !strstr(quick->output, "! ../program/opening.h.gch"); i++) {
        g_usleep(300 * US_PER_MS);
        build_free(quick);
        quick = build_opened(pool, i, body);
    }
    assert_contains(quick->output, "! ../program/opening.h.gch");

    Digest digests[2];
    assert_true(digest_of_file(scratch_path(plain->folder, "main"), &digests[0], NULL));
    assert_true(digest_of_file(scratch_path(quick->folder, "main"), &digests[1], NULL));
    assert_string_equal(digests[0].hex, digests[1].hex);
    g_autoptr(Build) lacking = build_opened(pool, 0, "std::set<int> s; int main() {}");
    assert_contains(lacking->output, "a.cpp:7:");
    assert_lacks(lacking->output, "opening.h");
}

static void a_graders_opening_is_never_put_where_a_submission_can_read_it(void **state)
{
    static const char grader[] = "#define KEY 7391\n#include <limits.h>\nint main() {}\n";
    g_autoptr(SlotPool) pool = open_slot_pool(*state, "");
    Slot *slot = pool->slots->pdata[0];
    g_autoptr(Opening) opening = opening_find(grader);
    assert_true(build_speed_up_of(slot, language_find(pool->languages, "cpp"), opening, NULL));

    const char *folder = scratch_folder();
    g_autoptr(Program) include = program_new("include");
    g_ptr_array_add(include->files, asset_new("grader.cpp", scratch_file(folder, "g", grader)));
    g_autoptr(Program) whole = program_new("a.txt");
    whole->language = g_strdup("cpp");
    const char *source = "#if __has_include(<opening.h>)\n#warning within reach\n#endif\n";
    g_ptr_array_add(whole->files, asset_new("a.txt", scratch_file(folder, "a", source)));
    asset_list_put(whole->files, include->files->pdata[0]);
    g_autoptr(Build) build = build_solution(slot, whole, include, NULL);
    assert_true(build && build->has_succeeded);
    assert_string_equal(build->output, "");
}

static void a_probe_tells_of_a_runtime_too_large_for_small_limits(void **state)
{
    g_autoptr(SlotPool) pool = open_slot_pool(
        *state, "python3: {probe: {source: 'ballast = b\"x\" * 50000000; print(42)'}}");
    g_autofree char *version =
        probe_language(pool->slots->pdata[0], language_find(pool->languages, "python3"), NULL);
    assert_contains(version, "(cannot start under a limit of 32 MiB)");
}

static void the_benchmark_gives_a_speed(void **state)
{
    g_autoptr(SlotPool) pool = open_slot_pool(*state, "");
    assert_int_not_equal(probe_speed(pool->slots->pdata[0]), 0);
}

static void a_slow_probe_does_not_delay_judging(void **state)
{
    rig_write(*state, "languages.yaml", "cpp20: {version: sleep 80}");
    rig_start_contest(*state);
    assert_string_equal(rig_judge(*state, "team01", SUM_RIGHT), "AC");
    Ran testers = agon(*state, "admin", "jury", "testers", "--json");
    assert_contains(testers.out, "python3");
    assert_lacks(testers.out, "cpp20");
}

static void a_killed_child_of_gcc_is_a_fault_but_a_source_that_says_so_is_not(void **state)
{
    compile_error_of(*state, "a.c", "#error gcc: fatal error: Killed signal terminated program\n");
    rig_write(*state, "languages.yaml", "c:\n  compile: gcc -wrapper 'sh,-c,kill -KILL $$' a.c");
    Ran ran = judge(*state, "\n", rig_source(*state, "a.c", C_ANSWER));
    assert_verdict(ran, "JE");
    assert_contains(ran.out, "may be out of memory");
}

static void the_health_check_fails_where_no_sandbox_opens(void **state)
{
    g_autoptr(SlotPool) pool = open_slot_pool(*state, "");
    assert_true(job_check_sandbox(pool->slots->pdata[0], NULL));
    Slot *on_absent_core = slot_new(pool, CPU_SETSIZE - 1);
    assert_false(job_check_sandbox(on_absent_core, NULL));
    slot_free(on_absent_core);
}

/* A filter binds only this thread and what it starts. Returns the error. */
static void *open_without_ptrace(void *languages)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ptrace, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){G_N_ELEMENTS(rules), rules});
    GError *error = NULL;
    SlotPool *pool = slot_pool_open(languages, NULL, 1, &error);
    g_clear_pointer(&pool, slot_pool_free);
    return error;
}

static void without_ptrace_the_machine_is_at_fault_and_not_its_languages(void **state)
{
    g_autoptr(GPtrArray) languages = g_ptr_array_new();
    g_autoptr(GError) error = g_thread_join(g_thread_new(NULL, open_without_ptrace, languages));
    assert_non_null(error);
    assert_contains(error->message, "this machine cannot judge");
    assert_contains(error->message, "kernel.yama.ptrace_scope=1");
}

static void the_jury_sees_the_layers_of_a_testers_sandbox(void **state)
{
    rig_start_contest(*state);
    assert_string_equal(rig_judge(*state, "team01", SUM_RIGHT), "AC");
    Ran testers = agon(*state, "admin", "jury", "testers", "--json");
    assert_contains(json_at(testers.json, "testers.0.sandbox"), "seccomp");
}

int main(int argc, char **argv)
{
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    g_setenv("XDG_CACHE_HOME", scratch_folder(), true);
    /* A slot pool looks for the sandbox beside the program that opens it. */
    g_autofree char *sandbox = installed_program("agon-sandbox");
    if (symlink(AGON_BIN_DIR "/agon-sandbox", sandbox) != 0 && errno != EEXIST)
        return 1;
    const struct CMUnitTest tests[] = {
        rig_test(a_source_cannot_include_an_answer),
        rig_test(the_contest_and_the_cache_stay_hidden_under_a_toolchains_folder),
        rig_test(a_source_in_an_old_code_page_is_judged_and_comes_back_as_it_was),
        rig_test(a_tester_takes_no_run_in_a_language_whose_probe_fails),
        rig_test(an_endless_device_meets_the_memory_limit),
        rig_test(exploding_templates_meet_the_time_limit),
        rig_test(a_huge_initialised_array_meets_a_size_limit),
        rig_test(endless_complaints_are_cut),
        rig_test(an_empty_file_is_refused_with_a_reason),
        rig_test(a_full_cache_is_a_fault_and_no_compile_error),
        rig_test(a_compiler_that_is_killed_is_a_fault),
        rig_test(a_cached_program_that_was_cut_short_is_built_again),
        rig_test(a_run_cannot_read_the_sources_of_its_binary),
        rig_test(assembly_is_allowed_until_it_is_refused),
        rig_test(a_command_that_hides_the_preprocessor_cannot_switch_the_rule_off),
        rig_test(macros_do_not_hide_assembly),
        rig_test(comments_strings_and_system_headers_are_not_assembly),
        rig_test(a_line_marker_cannot_make_a_header_of_a_private_file),
        rig_test(pascal_assembly_is_refused_too),
        rig_test(a_checker_may_use_assembly),
        rig_test(a_broken_speed_up_is_no_compile_error),
        rig_test(a_speed_up_that_needs_too_much_memory_is_no_compile_error),
        rig_test(a_program_that_was_built_is_not_compiled_again),
        rig_test(the_precompiled_header_gives_the_same_program),
        rig_test(the_quick_linker_makes_a_program_that_works),
        rig_test(an_opening_that_was_seen_is_precompiled_and_gives_the_same_program),
        rig_test(a_graders_opening_is_never_put_where_a_submission_can_read_it),
        rig_test(a_probe_tells_of_a_runtime_too_large_for_small_limits),
        rig_test(the_benchmark_gives_a_speed),
        rig_test(a_slow_probe_does_not_delay_judging),
        rig_test(a_killed_child_of_gcc_is_a_fault_but_a_source_that_says_so_is_not),
        rig_test(the_health_check_fails_where_no_sandbox_opens),
        cmocka_unit_test(without_ptrace_the_machine_is_at_fault_and_not_its_languages),
        rig_test(the_jury_sees_the_layers_of_a_testers_sandbox),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "tests/support/packaging.h"

#define polygon_with(...) write_polygon(scratch_folder(), (PolygonParts){__VA_ARGS__})
#define GENERATED(attributes) "<test method='generated' cmd='gen 1 1' " attributes "/>"

static void a_standard_package_leaves_tests_and_answers_to_be_computed(void **state)
{
    const char *folder = polygon_with(.judging = "input-file='sum.in' output-file='stdout'",
                                      .tests = "<test/>" GENERATED("sample='true'"));
    scratch_file(folder, "tests/01", "1 2\r\n");
    g_autoptr(Problem) problem = load_package(folder, NULL);

    g_autofree char *pending = pending_describe(problem->pending);
    assert_string_equal(pending, "1 test, 2 answers, the proof of its programs");
    assert_string_equal(problem->name, "Sum");
    assert_int_equal(problem->limits.time_ms, 1500);
    assert_int_equal(problem->limits.memory_kib, 256 * KIB);
    assert_string_equal(problem->input_file, "sum.in");
    assert_null(problem->output_file);
    assert_string_equal(((const Test *)problem->tests->pdata[0])->name, "02");
    assert_false(problem->is_scored);
}

static void a_full_package_needs_only_its_proof(void **state)
{
    const char *folder = polygon_with(.tests = GENERATED(""));
    scratch_file(folder, "tests/01.a", "3\n");
    g_autoptr(Problem) problem = load_package(folder, NULL);
    g_autofree char *pending = pending_describe(problem->pending);
    assert_string_equal(pending, "the proof of its programs");
    assert_int_equal(problem->protocol, PROTOCOL_TESTLIB);
}

static void groups_follow_what_they_depend_on_and_keep_their_policy(void **state)
{
    g_autoptr(Problem) problem = load_package(
        polygon_with(.tests = GENERATED("group='b' points='5'") GENERATED("group='a' points='1.5'")
                         GENERATED("group='a' points='2'"),
                     .testset = "<groups><group name='a' points-policy='each-test'/>"
                                "<group name='b' points='70' points-policy='complete-group'>"
                                "<dependencies><dependency group='a'/></dependencies></group>"
                                "</groups>"),
        NULL);
    g_autoptr(GPtrArray) subtasks = group_subtasks(problem->root);
    const Group *a = subtasks->pdata[0];
    const Group *b = subtasks->pdata[1];
    assert_int_equal(problem->root->points, POINTS(147) / 2);
    assert_int_equal(a->aggregation, AGGREGATION_SUM);
    assert_false(a->stops_at_failure);
    assert_int_equal(b->aggregation, AGGREGATION_ALL_OR_NOTHING);
    assert_string_equal(words_text(b->needs), "a");
}

static void points_that_are_all_zero_count_only_if_the_checker_gives_some(void **state)
{
    const char *folder = polygon_with(.tests = GENERATED("points='0.0'"));
    g_autoptr(Problem) plain = load_package(folder, NULL);
    scratch_file(folder, "files/check.py", "quitp(3)");
    g_autoptr(Problem) scored = load_package(folder, NULL);
    assert_false(plain->is_scored);
    assert_true(scored->is_scored);
}

static void resources_go_to_the_programs_that_they_are_for(void **state)
{
    const char *folder =
        polygon_with(.resources =
                         "<file path='files/testlib.h'/><file path='files/grader.cpp' "
                         "for-types='cpp.*'><assets><asset name='solution'/></assets></file>",
                     .assets =
                         "<interactor><source path='files/i.cpp' type='cpp.gcc14-64-msys2-g++23'/>"
                         "</interactor>");
    add_files(folder, (const char *[]){"files/testlib.h", "", "files/grader.cpp", "", "files/i.cpp",
                                       "", NULL});
    g_autoptr(Problem) problem = load_package(folder, NULL);
    assert_int_equal(problem->kind, KIND_INTERACTIVE);
    assert_string_equal(problem->interactor->language, "cpp20");
    assert_string_equal(asset_names(problem->interactor->files), "i.cpp testlib.h");
    assert_string_equal(asset_names(problem_include(problem, "cpp20")->files), "grader.cpp");
    assert_null(problem_include(problem, "python3"));
}

static void pascal_is_compiled_in_delphis_mode_unless_it_names_another(void **state)
{
    const char *folder = polygon_with(.resources = "<file path='files/lib.pas'/>",
                                      .assets = "<interactor><source path='i.dpr'/></interactor>");
    add_files(folder, (const char *[]){"i.dpr", "uses lib;", "files/lib.pas", "{$MODE FPC}", NULL});
    g_autoptr(Problem) problem = load_package(folder, NULL);
    const GPtrArray *files = problem->interactor->files;
    assert_string_equal(asset_names(files), "main.dpr lib.pas");
    assert_int_equal(((const Asset *)files->pdata[0])->size_bytes,
                     sizeof "{$mode delphi}uses lib;" - 1);
    assert_int_equal(((const Asset *)files->pdata[1])->size_bytes, sizeof "{$MODE FPC}" - 1);
}

static void teams_get_the_statement_and_its_examples_but_no_tutorial(void **state)
{
    const char *folder =
        polygon_with(.statements =
                         "<statement language='russian' charset='windows-1251' "
                         "path='statements/russian/problem.tex'/>"
                         "<statement language='russian' path='statements/.pdf/problem.pdf'/>");
    add_files(folder, (const char *[]){
                          "statements/russian/problem.tex", "\xc4\xe0",
                          "statements/russian/tutorial.tex", "", "statements/.pdf/problem.pdf", "",
                          "statements/.pdf/tutorial.pdf", "", "statements/russian/example.01",
                          "? 1\r\n", "statements/russian/example.01.a", "", NULL});
    g_autoptr(Problem) problem = load_package(folder, NULL);
    assert_string_equal(booklet_statement(&problem->booklet, "ru")->text, "Да");
    assert_string_equal(asset_names(problem->booklet.attachments), "problem.ru.pdf");
    assert_int_equal(((const Test *)problem->examples->pdata[0])->input->size_bytes, 4);
}

static void what_cannot_be_judged_as_polygon_would_is_refused_by_name(void **state)
{
    static const struct {
        PolygonParts parts;
        const char *message;
    } cases[] = {
        {{.tests = "<test/><test method='manual'/>"}, "tests/02: this test is missing"},
        {{.tests = "<test/><test cmd='other 1'/>"}, "problem.xml:9: the generator other is not"},
        {{.tests = ""}, "there are no tests"},
        {{.judging = "run-count='2'"}, "several runs without an interactor"},
        {{.judging = "input-file='../x'"}, "write just a file's name"},
        {{.testset = "</testset><testset name='more'><tests><test/></tests>"}, "second testset"},
        {{.tests = "<test group='a' points='1'/>",
          .testset = "<groups><group name='a' points-policy='best'/></groups>"},
         "points policy \"best\""},
        {{.tests = "<test group='a' points='1'/>",
          .testset = "<groups><group name='a'><dependencies><dependency group='a'/>"
                     "</dependencies></group></groups>"},
         "depends on itself"},
        {{.assets = "<interactor><source path='..'/></interactor>"}, "outside the package"},
        {{.assets = "<scorer><source path='s.cpp'/></scorer>"}, "scorer asks for a program"},
        {{.assets = "<strategy/>"}, "strategy asks for"},
        {{.assets = "<arbiter/>"}, "arbiter asks for"},
        {{.assets = "<programs><program name='a'/></programs>"}, "program asks for"},
        {{.assets = "<referee/>"}, "does not know assets/referee"},
        {{.assets = "<checker type='cms'/>"}, "assets/checker/type is \"cms\""},
        {{.assets = "<checker/>"}, "a second assets/checker"},
        {{.judging = "output-only='true'"}, "does not know judging/output-only"},
        {{.judging = "treat-points-from-checker-as-percent='yes'"}, "it takes true|false"},
        {{.tests = "<test time-limit='5'/>"},
         "does not know judging/testset/tests/test/time-limit"},
        {{.tests = "<test><executables/></test>"}, "a generator of one test's own"},
        {{.testset = "</testset><testset name='tests'><tests><test/></tests>"}, "second testset"},
        {{.resources = "<file path='files/gen.py' secure-grader='true'/>"}, "secure-grader is"},
        {{.resources = "<file path='files/gen.py' location='../a.py'/>"}, "cannot be the name"},
        {{.assets = "<interactor>"}, "this is not sound XML"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_contains(package_refusal(write_polygon(scratch_folder(), cases[i].parts)),
                        cases[i].message);
}

static void settings_that_disagree_get_a_warning(void **state)
{
#define IN_GROUP "<test group='a' points='10'/>"
#define GROUPS(attributes) "<groups><group " attributes "/></groups>"
#define INTERACTOR(runs) "<interactor><source path='files/gen.py'/>" runs "</interactor>"
    static const struct {
        PolygonParts parts;
        const char *message;
    } cases[] = {
        {{.testset = "<test-count>2</test-count>"}, "test-count is 2"},
        {{.tests = IN_GROUP, .testset = GROUPS("name='a' points='30' points-policy='each-test'")},
         "has 30 points and its tests have 10, and it is worth 10"},
        {{.tests = IN_GROUP, .testset = GROUPS("name='b' points='30'")}, "b has no tests"},
        {{.tests = IN_GROUP, .testset = GROUPS("name='b'")}, "lacks the group a"},
        {{.tests = IN_GROUP, .testset = GROUPS("name='a' feedback-policy='none'")},
         "feedback-policy is none"},
        {{.resources = "<file path='files/grader.cpp'/>"}, "is not used as the grader"},
        {{.judging = "treat-points-from-checker-as-percent='true'"}, "no test has points"},
        {{.judging = "input-file='a.in'", .assets = INTERACTOR("")}, "the standard streams"},
        {{.assets = INTERACTOR("<runs><run>1</run><run>2</run></runs>")}, "set run-count to 2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_contains(package_warnings(write_polygon(scratch_folder(), cases[i].parts)),
                        cases[i].message);
}

static void files_that_problem_xml_leaves_out_are_named(void **state)
{
    const char *folder = polygon_with(.tests = "<test/>");
    add_files(folder, (const char *[]){"tests/02", "", "problem.yaml", "", NULL});
    assert_contains(package_warnings(folder), "tests/02: problem.xml does not list this test");
    assert_contains(package_warnings(folder), "problem.yaml: this is not used");
    scratch_file(folder, "files/valuer.cfg", "");
    assert_contains(package_refusal(folder), "these scores for ejudge are not used");
}

static void xml_that_expands_or_nests_without_end_is_refused(void **state)
{
    assert_contains(package_refusal(folder_with("problem.xml", "<!DOCTYPE p [<!ENTITY a 'aa'>]>"
                                                               "<problem>&a;</problem>")),
                    "a DOCTYPE");
    g_autoptr(GString) deep = g_string_new(NULL);
    for (int i = 0; i < 10000; i++)
        g_string_append(g_string_prepend(deep, "<a>"), "</a>");
    assert_contains(package_refusal(folder_with("problem.xml", deep->str)), "depth");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_standard_package_leaves_tests_and_answers_to_be_computed),
        cmocka_unit_test(a_full_package_needs_only_its_proof),
        cmocka_unit_test(groups_follow_what_they_depend_on_and_keep_their_policy),
        cmocka_unit_test(points_that_are_all_zero_count_only_if_the_checker_gives_some),
        cmocka_unit_test(resources_go_to_the_programs_that_they_are_for),
        cmocka_unit_test(pascal_is_compiled_in_delphis_mode_unless_it_names_another),
        cmocka_unit_test(teams_get_the_statement_and_its_examples_but_no_tutorial),
        cmocka_unit_test(what_cannot_be_judged_as_polygon_would_is_refused_by_name),
        cmocka_unit_test(xml_that_expands_or_nests_without_end_is_refused),
        cmocka_unit_test(settings_that_disagree_get_a_warning),
        cmocka_unit_test(files_that_problem_xml_leaves_out_are_named),
    };
    return cmocka_run_group_tests(tests, use_scratch_cache, NULL);
}

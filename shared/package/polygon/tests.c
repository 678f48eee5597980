#include "shared/package/polygon/polygon.h"

#include "shared/package/test_files.h"

#include <string.h>

typedef struct {
    Polygon *polygon;
    const char *input_pattern;
    const char *answer_pattern;
} Testset;

static const char *read_pattern(const Value *testset, const char *name)
{
    const char *pattern = xml_text(xml_find(testset, name), XML_TEXT);
    if (g_regex_match_simple("^[^%]*%(0[1-9])?d[^%]*$", pattern, 0, 0))
        return pattern;
    value_error(testset, "%s is \"%s\"; write it like tests/%%02d", name, pattern);
    return NULL;
}

static char *fill_pattern(const char *pattern, unsigned number)
{
    const char *place = strchr(pattern, '%');
    int digits = place[1] == '0' ? place[2] - '0' : 1;
    return g_strdup_printf("%.*s%0*u%s", (int)(place - pattern), pattern, digits, number,
                           strchr(place, 'd') + 1);
}

static PendingStep *add_step(const Polygon *polygon, PendingKind kind, const Program *program)
{
    const Problem *problem = polygon->reader->problem;
    PendingStep *step = pending_add(problem->pending, kind, program);
    step->test = problem->tests->len - 1;
    return step;
}

static void generate_input(Polygon *polygon, const Value *element, const char *name)
{
    g_auto(GStrv) words = NULL;
    /* Polygon's commands go through no shell, but may have quotes. */
    g_autofree char *command = g_strdup(xml_text(element, "cmd"));
    if (strpbrk(command, "\"") == NULL || !g_shell_parse_argv(command, NULL, &words, NULL))
        words = g_regex_split_simple("\\s+", g_strstrip(command), 0, 0);
    const char *file = xml_text(element, "from-file");
    if (!words[0] || (*file && !asset_name_is_safe(file))) {
        reader_error(polygon->reader, name, "this test is missing; export the package again");
        return;
    }
    PendingStep *step =
        add_step(polygon, PENDING_INPUT, polygon_generator(polygon, element, words[0]));
    step->arguments = g_strdupv(words + 1);
    step->file = *file ? g_strdup(file) : NULL;
}

static void compute_answer(const Polygon *polygon, Test *test)
{
    add_step(polygon, PENDING_ANSWER, polygon->main_solution);
    /* An interactor is given the answer even in the run that makes it. */
    if (polygon->reader->problem->interactor)
        test_set_file(&test->answer, reader_made_asset(polygon->reader, "answer", ""));
}

static void read_test(const Testset *testset, const Value *element, unsigned number)
{
    Polygon *polygon = testset->polygon;
    const Reader *reader = polygon->reader;
    g_autofree char *input = fill_pattern(testset->input_pattern, number);
    g_autofree char *answer = fill_pattern(testset->answer_pattern, number);
    Test *test = test_new(name_base(input), NULL, NULL);
    test->is_sample = strcmp(xml_text(element, "sample"), "true") == 0;
    g_ptr_array_add(reader->problem->tests, test);
    g_ptr_array_add(polygon->test_elements, (void *)element);
    if (reader_has(reader, input))
        test_set_file(&test->input, reader_asset(reader, input, "input"));
    else
        generate_input(polygon, element, input);
    if (reader_has(reader, answer))
        test_set_file(&test->answer, reader_asset(reader, answer, "answer"));
    else
        compute_answer(polygon, test);
}

static void check_test_count(const Testset *testset, const Value *element, guint count)
{
    const Value *stated = xml_find(element, "test-count/" XML_TEXT);
    if (stated && g_ascii_strtoull(stated->text, NULL, 10) != count)
        value_warn(stated,
                   "test-count is %s, but the %u tests in <tests> are used; make the two agree",
                   stated->text, count);
    g_autofree char *next = fill_pattern(testset->input_pattern, count + 1);
    if (reader_has(testset->polygon->reader, next))
        reader_warn(testset->polygon->reader, next,
                    "problem.xml does not list this test, so it is not used; add it in Polygon");
}

void polygon_read_tests(Polygon *polygon, const Value *element)
{
    const Testset testset = {polygon, read_pattern(element, "input-path-pattern"),
                             read_pattern(element, "answer-path-pattern")};
    g_autoptr(GPtrArray) tests = xml_find_all(element, "tests/test");
    if (tests->len == 0)
        value_error(element, "there are no tests; add some in Polygon and export again");
    if (!testset.input_pattern || !testset.answer_pattern)
        return;
    check_test_count(&testset, element, tests->len);
    for (int wants_samples = 1; wants_samples >= 0; wants_samples--)
        for (guint i = 0; i < tests->len; i++)
            if ((strcmp(xml_text(tests->pdata[i], "sample"), "true") == 0) == wants_samples)
                read_test(&testset, tests->pdata[i], i + 1);
    bool can_answer = polygon->main_solution && polygon->main_solution->language;
    if (pending_count(polygon->reader->problem->pending, PENDING_ANSWER) && !can_answer)
        value_error(element, "answers are missing, and there is no main solution in a known "
                             "language to compute them; export a full package");
}

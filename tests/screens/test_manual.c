/* The manual's tables of keys and its pictures are those of the code. */
#include "console/contestant/attachments.h"
#include "console/contestant/contestant.h"
#include "console/contestant/picker.h"
#include "console/jury/jury.h"
#include "console/jury/rulings.h"
#include "console/ui/frame/form.h"
#include "console/ui/frame/keymap.h"
#include "console/ui/panes/run_detail.h"
#include "console/ui/panes/thread.h"
#include "tests/support/testing.h"

static char *read_source(const char *name)
{
    g_autofree char *path = g_build_filename(AGON_SOURCE_DIR, name, NULL);
    char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void add_rows(GString *table, const char *where, const Binding *binding)
{
    for (; binding->press; binding++, where = "")
        g_string_append_printf(table, "| %s | `%s` | %s |\n", where, binding_name(binding).text,
                               binding->help);
}

/* `others` are the screens that open over the tabs. */
static void assert_lists_keys(const char *manual, const Suite *suite, const ViewKind *const *others)
{
    g_autoptr(GString) table = g_string_new("| Where | Key | Does |\n|---|---|---|\n");
    add_rows(table, "Every screen", suite->keys);
    add_rows(table, "", screen_keys);
    add_rows(table, "", frame_keys);
    for (const ViewKind *const *tab = suite->tabs; tab < suite->tabs + MAX_TABS && *tab; tab++)
        add_rows(table, (*tab)->title, (*tab)->keys);
    for (; *others; others++)
        add_rows(table, (*others)->title, (*others)->keys);
    add_rows(table, "Typing a filter", filter_keys);
    add_rows(table, "Dialogs", form_keys);
    g_autofree char *text = read_source(manual);
    assert_contains(text, table->str);
    assert_lacks(text, g_string_append_c(table, '|')->str);
}

static void assert_pictures(const char *manual, const char *screen)
{
    g_autofree char *name = g_strdup_printf("tests/screens/expected/%s.txt", screen);
    g_autofree char *picture = read_source(name);
    g_autofree char *text = read_source(manual);
    assert_contains(text, picture);
}

static void the_contestants_page_matches_the_console(void **state)
{
    assert_lists_keys("docs/console.md", &contestant_suite,
                      (const ViewKind *[]){&statement_view, &attachments_view, &run_detail_view,
                                           &thread_view, &picker_view, &restore_view, NULL});
    assert_pictures("docs/console.md", "submit");
    assert_pictures("README.md", "problems");
}

static void the_jurys_page_matches_the_dashboard(void **state)
{
    assert_lists_keys("docs/dashboard.md", &jury_suite,
                      (const ViewKind *[]){&statement_view, &run_detail_view, &explanation_view,
                                           &save_view, &public_board_view, &ruling_menu_view,
                                           &rulings_view, &rejudges_view, NULL});
    assert_pictures("README.md", "overview");
    assert_pictures("docs/dashboard.md", "rejudge-preview");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_contestants_page_matches_the_console),
        cmocka_unit_test(the_jurys_page_matches_the_dashboard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

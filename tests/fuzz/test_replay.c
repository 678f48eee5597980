/* The fuzzers' seeds, and the inputs with which they found faults. */
#include "tests/fuzz/targets/targets.h"
#include "tests/support/testing.h"

static void replay(const char *name)
{
    const FuzzTarget *target = fuzz_target_open(name);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) cases = fuzz_target_cases(target, arena);
    assert_true(cases->len > 0);
    for (guint i = 0; i < cases->len; i++)
        target->play(cases->pdata[i]);
}

static void no_file_breaks_its_reader(void **state)
{
    replay("files");
}

static void no_source_output_or_work_breaks_a_tester(void **state)
{
    replay("tester");
}

static void no_request_breaks_the_broker_and_each_kind_is_granted_once(void **state)
{
    replay("requests");
    const ProtobufCMessageDescriptor *request = &wire__request__descriptor;
    g_autoptr(GString) missing = g_string_new(NULL);
    for (unsigned i = 0; i < request->n_fields; i++)
        if (request->fields[i].flags & PROTOBUF_C_FIELD_FLAG_ONEOF &&
            !requests_were_granted(request->fields[i].id))
            g_string_append_printf(missing, "%s ", request->fields[i].name);
    assert_string_equal(missing->str, "");
}

static void no_text_or_update_breaks_a_console(void **state)
{
    replay("console");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_file_breaks_its_reader),
        cmocka_unit_test(no_source_output_or_work_breaks_a_tester),
        cmocka_unit_test(no_request_breaks_the_broker_and_each_kind_is_granted_once),
        cmocka_unit_test(no_text_or_update_breaks_a_console),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

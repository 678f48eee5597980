/* Physical cores, counted on pictures of other machines' /sys. */
#include "tester/slots/cores.h"
#include "tests/support/testing.h"

#define SIBLINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The processors that get a slot, as a mask, when those in `allowed_mask` may be used. */
static unsigned chosen_of(const char *const *siblings, unsigned allowed_mask)
{
    const char *folder = scratch_folder();
    for (int cpu = 0; siblings[cpu]; cpu++) {
        g_autofree char *name = g_strdup_printf("cpu%d/topology/thread_siblings_list", cpu);
        scratch_file(folder, name, siblings[cpu]);
    }
    cpu_set_t allowed = {0};
    for (int cpu = 0; cpu < 8; cpu++)
        if (allowed_mask >> cpu & 1)
            CPU_SET(cpu, &allowed);
    cpu_set_t chosen = cores_among(allowed, folder);
    unsigned mask = 0;
    for (int cpu = 0; cpu < 8; cpu++)
        mask |= CPU_ISSET(cpu, &chosen) ? 1U << cpu : 0;
    return mask;
}

static void the_threads_of_a_core_get_one_slot_however_they_are_numbered(void **state)
{
    assert_int_equal(chosen_of(SIBLINGS("0,2\n", "1,3\n", "0,2\n", "1,3\n"), 0xf), 0x3);
    assert_int_equal(chosen_of(SIBLINGS("0-1\n", "0-1\n", "2-3\n", "2-3\n"), 0xf), 0x5);
    assert_int_equal(chosen_of(SIBLINGS("0-1\n", "0-1\n", "2\n", "3\n"), 0xf), 0xd);
}

static void only_allowed_processors_are_chosen(void **state)
{
    assert_int_equal(chosen_of(SIBLINGS("0,2\n", "1,3\n", "0,2\n", "1,3\n"), 0xc), 0xc);
    assert_int_equal(chosen_of(SIBLINGS("0,2\n", "1,3\n", "0,2\n", "1,3\n"), 0xa), 0x2);
}

static void without_a_topology_each_processor_is_a_core(void **state)
{
    assert_int_equal(chosen_of((const char *const[]){NULL}, 0x7), 0x7);
}

static void the_count_follows_our_own_affinity(void **state)
{
    cpu_set_t all;
    cpu_set_t one = {0};
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    assert_in_range(cores_count(), 1, CPU_COUNT(&all));
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(cores_count(), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_threads_of_a_core_get_one_slot_however_they_are_numbered),
        cmocka_unit_test(only_allowed_processors_are_chosen),
        cmocka_unit_test(without_a_topology_each_processor_is_a_core),
        cmocka_unit_test(the_count_follows_our_own_affinity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "shared/package/vetting.h"

Demand *demand_new(const char *source)
{
    Demand *demand = g_new0(Demand, 1);
    demand->source = g_strdup(source);
    return demand;
}

void demand_free(Demand *demand)
{
    g_free(demand->source);
    g_clear_pointer(&demand->scope, g_regex_unref);
    g_free(demand->message);
    g_free(demand);
}

static void validator_free(void *data)
{
    InputValidator *validator = data;
    program_free(validator->program);
    g_ptr_array_unref(validator->arguments);
    g_free(validator);
}

static void validator_test_free(void *data)
{
    ValidatorTest *test = data;
    test_free(test->test);
    g_clear_pointer(&test->output, asset_free);
    g_free(test);
}

Vetting *vetting_new(void)
{
    Vetting *vetting = g_new0(Vetting, 1);
    vetting->validators = g_ptr_array_new_with_free_func(validator_free);
    vetting->validator_tests = g_ptr_array_new_with_free_func(validator_test_free);
    vetting->demands = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    return vetting;
}

void vetting_free(Vetting *vetting)
{
    g_ptr_array_unref(vetting->validators);
    g_ptr_array_unref(vetting->validator_tests);
    g_hash_table_unref(vetting->demands);
    g_free(vetting);
}

ValidatorTest *vetting_add_validator_test(Vetting *vetting, Test *test, ValidatorTestKind kind)
{
    ValidatorTest *added = g_new(ValidatorTest, 1);
    *added = (ValidatorTest){.test = test, .kind = kind};
    g_ptr_array_add(vetting->validator_tests, added);
    return added;
}

InputValidator *vetting_add_validator(Vetting *vetting, Program *program, int valid_status)
{
    InputValidator *validator = g_new(InputValidator, 1);
    *validator = (InputValidator){program, valid_status,
                                  g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev)};
    g_ptr_array_add(vetting->validators, validator);
    return validator;
}

void vetting_add_demand(Vetting *vetting, const Solution *solution, Demand *demand)
{
    GPtrArray *demands = g_hash_table_lookup(vetting->demands, solution);
    if (!demands) {
        demands = g_ptr_array_new_with_free_func((GDestroyNotify)demand_free);
        g_hash_table_insert(vetting->demands, (void *)solution, demands);
    }
    g_ptr_array_add(demands, demand);
}

GPtrArray *vetting_input_tests(const Vetting *vetting, const Problem *problem)
{
    GPtrArray *tests = g_ptr_array_new();
    g_ptr_array_extend(tests, problem->tests, NULL, NULL);
    for (guint i = 0; i < vetting->validator_tests->len; i++)
        g_ptr_array_add(tests, ((ValidatorTest *)vetting->validator_tests->pdata[i])->test);
    return tests;
}

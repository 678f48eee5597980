#include "shared/package/verify_data.h"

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

VerifyData *verify_data_new(void)
{
    VerifyData *verify_data = g_new0(VerifyData, 1);
    verify_data->validators = g_ptr_array_new_with_free_func(validator_free);
    verify_data->validator_tests = g_ptr_array_new_with_free_func(validator_test_free);
    verify_data->demands =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    return verify_data;
}

void verify_data_free(VerifyData *verify_data)
{
    g_ptr_array_unref(verify_data->validators);
    g_ptr_array_unref(verify_data->validator_tests);
    g_hash_table_unref(verify_data->demands);
    g_free(verify_data);
}

ValidatorTest *verify_data_add_validator_test(VerifyData *verify_data, Test *test,
                                              ValidatorTestKind kind)
{
    ValidatorTest *added = g_new(ValidatorTest, 1);
    *added = (ValidatorTest){.test = test, .kind = kind};
    g_ptr_array_add(verify_data->validator_tests, added);
    return added;
}

InputValidator *verify_data_add_validator(VerifyData *verify_data, Program *program,
                                          int valid_status)
{
    InputValidator *validator = g_new(InputValidator, 1);
    *validator = (InputValidator){program, valid_status,
                                  g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev)};
    g_ptr_array_add(verify_data->validators, validator);
    return validator;
}

void verify_data_add_demand(VerifyData *verify_data, const Solution *solution, Demand *demand)
{
    GPtrArray *demands = g_hash_table_lookup(verify_data->demands, solution);
    if (!demands) {
        demands = g_ptr_array_new_with_free_func((GDestroyNotify)demand_free);
        g_hash_table_insert(verify_data->demands, (void *)solution, demands);
    }
    g_ptr_array_add(demands, demand);
}

GPtrArray *verify_data_input_tests(const VerifyData *verify_data, const Problem *problem)
{
    GPtrArray *tests = g_ptr_array_new();
    g_ptr_array_extend(tests, problem->tests, NULL, NULL);
    for (guint i = 0; i < verify_data->validator_tests->len; i++)
        g_ptr_array_add(tests, ((ValidatorTest *)verify_data->validator_tests->pdata[i])->test);
    return tests;
}

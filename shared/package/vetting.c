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

Vetting *vetting_new(void)
{
    Vetting *vetting = g_new0(Vetting, 1);
    vetting->validators = g_ptr_array_new_with_free_func(validator_free);
    vetting->demands = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    return vetting;
}

void vetting_free(Vetting *vetting)
{
    g_ptr_array_unref(vetting->validators);
    g_hash_table_unref(vetting->demands);
    g_free(vetting);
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

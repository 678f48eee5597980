/* submissions/, and what it says about the time limit. */
#include "shared/package/programs.h"

#include "shared/base/keys.h"
#include "shared/base/yaml_file.h"
#include "shared/package/labels.h"
#include "shared/package/submissions_yaml.h"

#include <math.h>

#define MAX_MULTIPLIER 1000

static void read_multiplier(const Value *value, uint32_t *out_percent)
{
    if (!value)
        return;
    char *end = NULL;
    g_autofree char *number = yaml_number_in_decimals(value->text);
    double multiplier = g_ascii_strtod(number, &end);
    if (!*end && multiplier >= 1 && multiplier <= MAX_MULTIPLIER)
        *out_percent = (uint32_t)lround(multiplier * 100);
    else
        value_error(value, "%s is \"%s\"; write a number from 1 to %d", value->key, value->text,
                    MAX_MULTIPLIER);
}

static const Value *find_in(const Value *map, const char *key)
{
    return map && map->kind == VALUE_MAP ? value_find(map, key) : NULL;
}

static void read_timing(const Reader *reader, LabelRules rules, TimingRule *timing)
{
    static const Key resolution = {"time_resolution", .unit = MS_PER_S, .least = 1,
                                   .most = MS_PER_MIN};
    if (rules == LABELS_LEGACY) {
        timing->accepted_percent = 500;
        timing->too_slow_percent = 200;
    }
    g_autoptr(Document) document = reader_yaml_again(reader, "problem.yaml");
    const Value *limits = find_in(document ? document->root : NULL, "limits");
    const Value *multipliers = find_in(limits, "time_multipliers");
    read_multiplier(find_in(limits, "time_multiplier"), &timing->accepted_percent);
    read_multiplier(find_in(limits, "time_safety_margin"), &timing->too_slow_percent);
    read_multiplier(find_in(multipliers, "ac_to_time_limit"), &timing->accepted_percent);
    read_multiplier(find_in(multipliers, "time_limit_to_tle"), &timing->too_slow_percent);
    if (find_in(limits, resolution.name))
        key_read_duration(find_in(limits, resolution.name), &resolution, &timing->resolution_ms);
}

static bool bounds_time_limit(const Solution *solution, LabelRules rules)
{
    if (rules == LABELS_LEGACY)
        return solution->expected == VERDICTS_ACCEPTED;
    return solution->expected && !(solution->expected & (VERDICTS_SLOW | VERDICT_BIT(VERDICT_CE)));
}

static void add_solution(Reader *reader, const char *name, const char *folder, LabelRules rules)
{
    Solution *solution = solution_new(programs_read(reader, name), 0);
    g_ptr_array_add(reader->problem->solutions, solution);
    label_solution(reader, solution, folder, rules);
}

void programs_read_solutions(Reader *reader, LabelRules rules)
{
    g_auto(GStrv) folders = reader_list(reader, "submissions");
    for (size_t i = 0; folders[i]; i++) {
        g_auto(GStrv) names = reader_list(reader, folders[i]);
        for (size_t j = 0; names[j]; j++)
            add_solution(reader, names[j], name_base(folders[i]), rules);
        if (!reader_has_folder(reader, folders[i]) && programs_is_source(reader, folders[i]))
            add_solution(reader, folders[i], "", rules);
    }
    Problem *problem = reader->problem;
    g_autoptr(GHashTable) untimed = submissions_yaml_apply(reader);
    read_timing(reader, rules, &problem->pending->timing);
    for (guint i = 0; i < problem->solutions->len; i++) {
        Solution *solution = problem->solutions->pdata[i];
        if (problem->includes->len == 0)
            programs_start_at_first(reader, solution->program);
        if (bounds_time_limit(solution, rules) && !g_hash_table_contains(untimed, solution))
            pending_time(problem->pending, solution, NULL);
    }
}

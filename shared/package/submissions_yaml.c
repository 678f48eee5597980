#include "shared/package/submissions_yaml.h"

#include "shared/base/keys.h"
#include "shared/package/labels.h"
#include "shared/package/problem_yaml.h"
#include "shared/problem/language.h"

#include <string.h>

#define FOLDER "submissions/"
#define ANY_VERDICT (VERDICTS_ACCEPTED | VERDICTS_REJECTED)

/* What one pattern says, of all tests or of some. */
typedef struct {
    Demand demand;
    char *language;
    char *entry;
    bool is_untimed;
    bool is_upper_bound;
    bool is_lower_bound;
    GPtrArray *parts; /* Clause, for some of the tests. */
    GRegex *solutions;
    const char *pattern;
} Clause;

static void clause_free(void *data)
{
    Clause *clause = data;
    g_free(clause->demand.source);
    g_free(clause->demand.message);
    g_clear_pointer(&clause->demand.scope, g_regex_unref);
    g_clear_pointer(&clause->solutions, g_regex_unref);
    g_ptr_array_unref(clause->parts);
    g_free(clause->language);
    g_free(clause->entry);
    g_free(clause);
}

/* It matches what the pattern names, and all that lies in that. NULL after reporting. */
static GRegex *compile_pattern(const Value *value)
{
    g_autoptr(GString) text = g_string_new("^(?:");
    int depth = 0;
    for (const char *next = value->key; *next; next++) {
        depth += (*next == '{') - (*next == '}');
        if (*next == '*')
            g_string_append(text, "[^/]*");
        else if (*next == '{')
            g_string_append(text, "(?:");
        else if (*next == '}' || (*next == ',' && depth > 0))
            g_string_append_c(text, *next == '}' ? ')' : '|');
        else if (*next != ' ' && (*next != '/' || next[1]))
            g_string_append_printf(text, "\\x%02x", (unsigned char)*next);
    }
    GRegex *regex = g_regex_new(g_string_append(text, ")(?:/|$)")->str, G_REGEX_RAW, 0, NULL);
    if (!regex)
        value_error(value, "the braces in \"%s\" do not pair up; write it like {a,b}.py",
                    value->key);
    return regex;
}

static void read_verdicts(const Value *value, const Key *key, void *field)
{
    g_auto(GStrv) words = NULL;
    key_read_words(value, key, &words);
    for (size_t i = 0; words && words[i]; i++) {
        VerdictSet verdicts = label_verdicts(words[i], LABELS_STRICT);
        if (!verdicts)
            value_error(value, "%s has \"%s\"; write AC, WA, TLE or RTE", value->key, words[i]);
        *(VerdictSet *)field |= verdicts;
    }
}

static void read_score(const Value *value, const Key *key, void *target)
{
    Demand *demand = &((Clause *)target)->demand;
    bool is_range = value->kind == VALUE_LIST && value_count(value) == 2;
    demand->has_score = problem_yaml_parse_score((is_range ? value_at(value, 0) : value)->text,
                                                 &demand->least_score) &&
                        problem_yaml_parse_score((is_range ? value_at(value, 1) : value)->text,
                                                 &demand->most_score);
    if (!demand->has_score)
        value_error(value, "this is no score; write a number, or a range like [20, 50]");
}

static void read_timing(const Value *value, const Key *key, void *target)
{
    enum { UPPER, LOWER };
    static const char *const choices[] = {"upper", "lower", "true", "false"};
    Clause *clause = target;
    bool is_timed = true;
    int choice = value_parse_flag(value, &is_timed)
                     ? -1
                     : value_choose(value, choices, G_N_ELEMENTS(choices));
    clause->is_untimed = !is_timed;
    clause->is_upper_bound = choice == UPPER;
    clause->is_lower_bound = choice == LOWER;
}

static const Key keys[] = {
    {"permitted", KEY_FIELD(read_verdicts, Clause, demand.permitted, VerdictSet)},
    {"required", KEY_FIELD(read_verdicts, Clause, demand.required, VerdictSet)},
    {"message", KEY_TEXT(Clause, demand.message)},
    {"score", .read = read_score},
    {"use_for_time_limit", .read = read_timing},
    {"language", KEY_LINE(Clause, language)},
    {"entrypoint", KEY_LINE(Clause, entry)},
    {"authors", KEY_IGNORED},
    {"model_solution", KEY_IGNORED},
    {0},
};

/* A map under a name that is no key is a pattern for tests. */
static Clause *read_clause(const Value *map)
{
    Clause *clause = g_new0(Clause, 1);
    clause->pattern = map->key;
    clause->parts = g_ptr_array_new_with_free_func(clause_free);
    clause->demand.source = g_strdup_printf("submissions.yaml:%u", map->line);
    g_autoptr(GPtrArray) own_items = g_ptr_array_new();
    for (guint i = 0; map->kind == VALUE_MAP && i < value_count(map); i++) {
        const Value *value = value_at(map, i);
        if (keys_find(keys, value->key) || value->kind != VALUE_MAP) {
            g_ptr_array_add(own_items, (void *)value);
            continue;
        }
        Clause *part = read_clause(value);
        part->demand.scope = compile_pattern(value);
        g_ptr_array_add(clause->parts, part);
    }
    Value own = *map;
    own.items = own_items;
    keys_read(map->kind == VALUE_MAP ? &own : map, keys, clause);
    Demand *demand = &clause->demand;
    if (clause->is_upper_bound && !demand->required)
        demand->required = VERDICTS_SLOW;
    if (clause->is_lower_bound)
        demand->permitted = (demand->permitted ? demand->permitted : ANY_VERDICT) & ~VERDICTS_SLOW;
    return clause;
}

static void add_demand(const Reader *reader, const Solution *solution, const Demand *demand)
{
    if (!demand->permitted && !demand->required && !demand->message && !demand->has_score)
        return;
    Demand *copy = g_memdup2(demand, sizeof *demand);
    copy->source = g_strdup(demand->source);
    copy->message = g_strdup(demand->message);
    copy->scope = demand->scope ? g_regex_ref(demand->scope) : NULL;
    verify_data_add_demand(reader->verify_data, solution, copy);
}

/* What the first failed test may then be. */
static void narrow(Solution *solution, const Demand *demand)
{
    if (!solution->expected && (demand->permitted || demand->required || demand->has_score))
        solution->expected = ANY_VERDICT;
    VerdictSet allowed = demand->permitted && !demand->scope ? demand->permitted : ANY_VERDICT;
    if (demand->required && !(demand->required & VERDICTS_ACCEPTED))
        allowed &= ~VERDICTS_ACCEPTED;
    /* Demands that contradict each other show when the solution is held to them. */
    if (solution->expected & allowed)
        solution->expected &= allowed;
}

static void apply_clause(const Reader *reader, const Clause *clause, Solution *solution,
                         GHashTable *untimed)
{
    narrow(solution, &clause->demand);
    add_demand(reader, solution, &clause->demand);
    const Demand *demand = &clause->demand;
    if (clause->is_untimed && !demand->scope)
        g_hash_table_add(untimed, solution);
    if (!clause->is_untimed && demand->scope && demand->permitted &&
        !(demand->permitted & VERDICTS_SLOW) && (solution->expected & VERDICTS_SLOW))
        pending_time(reader->problem->pending, solution, demand->scope);
    if (clause->entry)
        programs_start_at(solution->program, clause->entry);
    if (clause->language) {
        g_free(solution->program->language);
        solution->program->language =
            language_find(reader->languages, clause->language) ? g_strdup(clause->language) : NULL;
    }
    for (guint i = 0; i < clause->parts->len; i++)
        apply_clause(reader, clause->parts->pdata[i], solution, untimed);
}

/* A clause under just a folder's name replaces what the name means; any other adds to it. */
static void apply_all(const Reader *reader, const GPtrArray *clauses, Solution *solution,
                      GHashTable *untimed)
{
    const char *name = solution->program->name + strlen(FOLDER);
    g_autofree char *folder = g_strndup(name, strcspn(name, "/"));
    for (guint i = 0; i < clauses->len; i++) {
        const Clause *clause = clauses->pdata[i];
        bool must_fail = solution->expected && !(solution->expected & VERDICTS_ACCEPTED);
        if (strcmp(clause->pattern, folder) == 0 && clause->demand.permitted)
            solution->expected = clause->demand.permitted &
                                 (must_fail && !clause->demand.required ? ~VERDICTS_ACCEPTED : ~0U);
    }
    for (guint i = 0; i < clauses->len; i++) {
        const Clause *clause = clauses->pdata[i];
        if (clause->solutions && g_regex_match(clause->solutions, name, 0, NULL))
            apply_clause(reader, clause, solution, untimed);
    }
}

GHashTable *submissions_yaml_apply(const Reader *reader)
{
    GHashTable *untimed = g_hash_table_new(NULL, NULL);
    g_autoptr(Document) document = reader_yaml(reader, FOLDER "submissions.yaml");
    if (!document || document->root->kind == VALUE_NONE || !value_expect(document->root, VALUE_MAP))
        return untimed;
    g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(clause_free);
    for (guint i = 0; i < value_count(document->root); i++) {
        Clause *clause = read_clause(value_at(document->root, i));
        clause->solutions = compile_pattern(value_at(document->root, i));
        g_ptr_array_add(clauses, clause);
    }
    for (guint i = 0; i < reader->problem->solutions->len; i++)
        apply_all(reader, clauses, reader->problem->solutions->pdata[i], untimed);
    return untimed;
}

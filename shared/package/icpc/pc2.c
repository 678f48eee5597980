#include "shared/package/icpc/pc2.h"

#include <string.h>

typedef struct {
    char *title;
    Limits limits;
    const Value *data_file;
    const Value *reads_stdin;
    const Value *validator;
} Pc2;

/* What is under `validator`. */
typedef struct {
    bool is_custom;
    bool is_default;
    bool follows_icpc_protocol;
    const Value *program;
    const Value *command;
} Validator;

static bool is_on(const Value *value)
{
    bool flag = false;
    key_read_flag(value, NULL, &flag);
    return flag;
}

static void warn_if_on(const Value *value, const Key *key, void *target)
{
    if (is_on(value))
        value_warn(value, "%s is not used, so %s; remove the key", value->key, key->feature);
}

static void warn_if_off(const Value *value, const Key *key, void *target)
{
    if (!is_on(value))
        value_warn(value, "%s is not used, so %s; remove the key", value->key, key->feature);
}

#define NO_REVIEW "teams get their verdicts without a judge's review"

static const Key judging_keys[] = {
    {"computer-judged", .read = warn_if_off, .feature = NO_REVIEW},
    {"manual-review", .read = warn_if_on, .feature = NO_REVIEW},
    {"send-prelim-judgement", KEY_IGNORED},
    {0},
};

static const Key input_keys[] = {
    {"readFromSTDIN", KEY_VALUE(Pc2, reads_stdin)},
    {0},
};

static const Key keys[] = {
    {"title", KEY_LINE(Pc2, title)},
    {"timeout", KEY_DURATION(Pc2, limits.time_ms), TIME_LIMIT_RANGE},
    {"memory-limit-in-Meg", KEY_KIB(Pc2, limits.memory_kib), .unit = MIB, .most = 64 * GIB},
    {"max-output-size-K", KEY_BYTES(Pc2, limits.output_bytes), .unit = KIB, .most = 4 * GIB},
    {"datafile", KEY_VALUE(Pc2, data_file)},
    {"input", KEY_NESTED(input_keys)},
    {"validator", KEY_VALUE(Pc2, validator)},
    {"judging-type", KEY_NESTED(judging_keys)},
    {"computer-judged", .read = warn_if_off, .feature = NO_REVIEW},
    {"manual-review", .read = warn_if_on, .feature = NO_REVIEW},
    {"hideProblem", .read = warn_if_on, .feature = "teams see the problem"},
    {"groups", KEY_UNSUPPORTED("a problem for only some of PC2's groups of teams")},
    /* These are about PC2's own screens, storage and sandbox. */
    {"answerfile", KEY_IGNORED},
    {"input_validator", KEY_IGNORED},
    {"load-data-files", KEY_IGNORED},
    {"send-prelim-judgement", KEY_IGNORED},
    {"stop-on-first-failed-test-case", KEY_IGNORED},
    {"showOutputWindow", KEY_IGNORED, .also = "showCompare showValidationResults"},
    {"sandbox-type", KEY_IGNORED, .also = "sandbox-command-line sandbox-program-name"},
    {0},
};

static const Key validator_keys[] = {
    {"use-custom-validator", KEY_FLAG(Validator, is_custom)},
    {"use-clics-validator", KEY_FLAG(Validator, is_default)},
    {"use-clics-custom-validator-interface", KEY_FLAG(Validator, follows_icpc_protocol)},
    {"validatorProg", KEY_VALUE(Validator, program)},
    {"validatorCmd", KEY_VALUE(Validator, command)},
    /* For PC2's own comparison, which is what remains if neither of the others is chosen. */
    {"use-internal-validator", KEY_IGNORED, .also = "usingInternal validatorOption"},
    {0},
};

const Value *icpc_pc2_take_keys(Document *document)
{
    Value *root = document ? document->root : NULL;
    if (!root || root->kind != VALUE_MAP)
        return NULL;
    Value *taken = document_add(document, NULL, VALUE_MAP, NULL, 0);
    document->root = root;
    g_autoptr(GPtrArray) all = g_steal_pointer(&root->items);
    root->items = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        Value *value = all->pdata[i];
        g_ptr_array_add(keys_find(keys, value->key) ? taken->items : root->items, value);
    }
    return taken;
}

static void apply_validator(const Value *value, ProblemYaml *yaml)
{
    static const char icpc_call[] = "^\\W*:validator\\W+infile\\W+ansfile\\W+feedbackdir\\W*$";
    Validator validator = {.follows_icpc_protocol = true};
    keys_read(value, validator_keys, &validator);
    if (validator.is_custom || yaml->validation == VALIDATION_CUSTOM) {
        yaml->validation = VALIDATION_CUSTOM;
        if (!validator.follows_icpc_protocol ||
            (validator.command && !g_regex_match_simple(icpc_call, validator.command->text, 0, 0)))
            value_refuse(value, "a validator that is not called as the ICPC format says");
    } else if (!validator.is_default &&
               !(validator.program &&
                 g_str_has_suffix(validator.program->text, "ClicsValidator"))) {
        value_error(value, "validator asks for PC2's own comparison, which Agon does not have; "
                           "remove it, and choose a comparison with validator_flags");
    }
}

static void apply_flags(const Value *flags, ProblemYaml *yaml)
{
    if (yaml->validator_flags)
        value_error(flags, "validator_flags is given too; keep one of the two");
    else
        yaml->validator_flags = flags;
}

static void apply_input(const Pc2 *pc2, ProblemYaml *yaml)
{
    if (!pc2->reads_stdin || is_on(pc2->reads_stdin))
        return;
    if (pc2->data_file)
        yaml->input_file = pc2->data_file;
    else if (!yaml->input_file)
        value_error(pc2->reads_stdin, "programs read a file, but it has no name; write it as "
                                      "input_file, or write readFromSTDIN: true");
}

/* The key under `limits` wins, as in PC2. */
static void apply_limit(const Value *pc2_key, int64_t amount, const Value *own_key, int64_t *limit)
{
    if (amount && !own_key)
        *limit = amount;
    else if (amount && amount != *limit)
        value_warn(pc2_key, "%s differs from %s on line %u, which counts; keep one of the two",
                   pc2_key->key, own_key->key, own_key->line);
}

static void apply_limits(const Value *map, const Limits *stated, ProblemYaml *yaml)
{
    static const Value nothing = {0};
    const Value *limits = value_find(yaml->document->root, "limits");
    limits = limits ? limits : &nothing;
    const Value *time_limit = value_find(limits, "time_limit");
    apply_limit(value_find(map, "timeout"), stated->time_ms,
                time_limit ? time_limit : value_find(limits, "timeout"), &yaml->limits.time_ms);
    apply_limit(value_find(map, "memory-limit-in-Meg"), stated->memory_kib,
                value_find(limits, "memory"), &yaml->limits.memory_kib);
    apply_limit(value_find(map, "max-output-size-K"), stated->output_bytes,
                value_find(limits, "output"), &yaml->limits.output_bytes);
}

void icpc_pc2_apply(const Value *map, ProblemYaml *yaml)
{
    Pc2 pc2 = {0};
    keys_read(map, keys, &pc2);
    if (!yaml->name)
        yaml->name = g_steal_pointer(&pc2.title);
    g_free(pc2.title);
    apply_limits(map, &pc2.limits, yaml);
    apply_input(&pc2, yaml);
    if (pc2.validator)
        (pc2.validator->kind == VALUE_MAP ? apply_validator : apply_flags)(pc2.validator, yaml);
}

#include "broker/folder/differences.h"

#include "shared/base/text.h"
#include "shared/base/units.h"
#include "shared/contest/account.h"
#include "shared/wire/convert.h"

/* Caller frees. */
static char *show_value(const json_t *value)
{
    bool is_empty = json_is_string(value) && json_string_length(value) == 0;
    if (!value || json_is_null(value) || is_empty)
        return g_strdup("none");
    if (json_is_string(value))
        return text_defuse(json_string_value(value), -1, TEXT_ONE_LINE);
    return json_dumps(value, JSON_ENCODE_ANY);
}

static void describe_key(GString *lines, const char *subject, const char *key, const json_t *old,
                         const json_t *new)
{
    if (json_equal(json_object_get(old, key), json_object_get(new, key)))
        return;
    g_autofree char *was = show_value(json_object_get(old, key));
    g_autofree char *is = show_value(json_object_get(new, key));
    g_string_append_printf(lines, "%s: %s is %s (was %s).\n", subject, key, is, was);
}

static void describe_keys(GString *lines, const char *subject, const json_t *old, json_t *new)
{
    for (void *each = json_object_iter(new); each; each = json_object_iter_next(new, each))
        describe_key(lines, subject, json_object_iter_key(each), old, new);
}

static json_t *index_accounts(const json_t *accounts)
{
    json_t *index = json_object();
    for (size_t i = 0; i < json_array_size(accounts); i++) {
        json_t *account = json_array_get(accounts, i);
        g_autofree char *login = login_fold(json_string_value(json_object_get(account, "login")));
        json_object_set(index, login, account);
    }
    return index;
}

/* One line for all the keys of the object that the other lacks. */
static void describe_absent(GString *lines, const char *heading, json_t *object,
                            const json_t *other)
{
    size_t count = 0;
    for (void *each = json_object_iter(object); each; each = json_object_iter_next(object, each))
        if (!json_object_get(other, json_object_iter_key(each)))
            g_string_append_printf(lines, "%s %s", count++ ? "," : heading,
                                   json_object_iter_key(each));
    if (count)
        g_string_append(lines, ".\n");
}

static void describe_accounts(GString *lines, const json_t *old_list, const json_t *new_list)
{
    json_auto_t *old = index_accounts(old_list);
    json_auto_t *new = index_accounts(new_list);
    describe_absent(lines, "New accounts, with passwords in state/passwords.csv:", new, old);
    describe_absent(lines, "Accounts that have left the roster and cannot log in:", old, new);
    for (void *each = json_object_iter(new); each; each = json_object_iter_next(new, each)) {
        const json_t *earlier = json_object_get(old, json_object_iter_key(each));
        if (earlier)
            describe_keys(lines, json_object_iter_key(each), earlier, json_object_iter_value(each));
    }
}

static void describe_languages(GString *lines, json_t *old, json_t *new)
{
    describe_absent(lines, "New languages:", new, old);
    describe_absent(lines, "Languages that are gone:", old, new);
    for (void *each = json_object_iter(new); each; each = json_object_iter_next(new, each)) {
        const json_t *earlier = json_object_get(old, json_object_iter_key(each));
        if (earlier && !json_equal(earlier, json_object_iter_value(each)))
            g_string_append_printf(lines, "The language %s has changed.\n",
                                   json_object_iter_key(each));
    }
}

static json_t *summarize_problem(const Config *config, const Problem *problem)
{
    const Limits *limits = &g_array_index(config_record(config, problem->id)->limits, Limits, 0);
    return json_pack("{ss ss ss? ss ss ss ss si si}", "label", problem->label, "name",
                     problem->name, "color", problem->color, "time_limit",
                     format_limit(limits->time_ms).text, "memory_limit",
                     format_size(limits->memory_kib * KIB).text, "output_limit",
                     format_size(limits->output_bytes).text, "code_limit",
                     format_size(limits->source_bytes).text, "processes", limits->processes,
                     "cores", limits->cores);
}

/* The digest of each test, by its name. */
static json_t *index_tests(const Wire__Problem *problem)
{
    json_t *index = json_object();
    for (size_t i = 0; i < problem->n_tests; i++) {
        g_autoptr(GBytes) packed = wire_pack(problem->tests[i]);
        Digest digest = digest_of(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
        json_object_set_new(index, problem->tests[i]->name, json_string(digest.hex));
    }
    return index;
}

static void describe_tests(GString *lines, const char *subject, const Wire__Problem *old_problem,
                           const Wire__Problem *new_problem)
{
    json_auto_t *old = index_tests(old_problem);
    json_auto_t *new = index_tests(new_problem);
    json_auto_t *altered = json_object();
    for (void *each = json_object_iter(new); each; each = json_object_iter_next(new, each)) {
        const json_t *earlier = json_object_get(old, json_object_iter_key(each));
        if (earlier && !json_equal(earlier, json_object_iter_value(each)))
            json_object_set_new(altered, json_object_iter_key(each), json_null());
    }
    g_autofree char *added_heading = g_strconcat(subject, ": new tests:", NULL);
    g_autofree char *removed_heading = g_strconcat(subject, ": removed tests:", NULL);
    g_autofree char *altered_heading = g_strconcat(subject, ": changed tests:", NULL);
    describe_absent(lines, added_heading, new, old);
    describe_absent(lines, removed_heading, old, new);
    describe_absent(lines, altered_heading, altered, NULL);
}

/* Packs the message as if its type had this field alone. */
static GBytes *pack_field(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field)
{
    ProtobufCMessageDescriptor narrow = *message->descriptor;
    narrow.fields = field;
    narrow.n_fields = 1;
    g_autofree ProtobufCMessage *copy = g_memdup2(message, narrow.sizeof_message);
    copy->descriptor = &narrow;
    return wire_pack(copy);
}

/* NULL for a field that is described elsewhere. Caller frees. */
static char *words_for_field(const char *name)
{
    static const char *const words[][2] = {
        {"judging", NULL},
        {"limits", NULL},
        {"tests", NULL},
        {"validators", "checker"},
        {"protocol", "checker protocol"},
        {"root", "points and subtasks"},
        {"is_scored", "scoring"},
        {"includes", "graders"},
        {"source_stem", "solution file"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_str_equal(name, words[i][0]))
            return g_strdup(words[i][1]);
    return g_strdelimit(g_strdup(name), "_", ' ');
}

/* It goes by the message's own list of fields, so that no new one can be forgotten here. */
static void describe_fields(GString *lines, const char *subject, const ProtobufCMessage *old,
                            const ProtobufCMessage *new)
{
    for (unsigned i = 0; i < new->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &new->descriptor->fields[i];
        g_autofree char *words = words_for_field(field->name);
        g_autoptr(GBytes) was = pack_field(old, field);
        g_autoptr(GBytes) is = pack_field(new, field);
        if (words && !g_bytes_equal(was, is))
            g_string_append_printf(lines, "%s: a change in its %s.\n", subject, words);
    }
}

static void describe_problem(GString *lines, const Config *old, const Config *new,
                             const Problem *problem)
{
    g_autofree char *subject = g_strconcat("Problem ", problem->label, NULL);
    const Problem *earlier = config_problem(old, problem->id);
    if (!earlier) {
        g_string_append_printf(lines, "%s is new: %s.\n", subject, problem->id);
        return;
    }
    json_auto_t *old_summary = summarize_problem(old, earlier);
    json_auto_t *new_summary = summarize_problem(new, problem);
    describe_keys(lines, subject, old_summary, new_summary);

    const ProblemRecord *old_record = config_record(old, problem->id);
    const ProblemRecord *new_record = config_record(new, problem->id);
    g_autoptr(Arena) arena = arena_new();
    const Wire__StoredProblem *was =
        arena_unpack(arena, &wire__stored_problem__descriptor, old_record->packed);
    const Wire__StoredProblem *is =
        arena_unpack(arena, &wire__stored_problem__descriptor, new_record->packed);
    describe_tests(lines, subject, was->judging, is->judging);
    describe_fields(lines, subject, &was->judging->base, &is->judging->base);
    describe_fields(lines, subject, &was->base, &is->base);
    if (!g_str_equal(old_record->version.hex, new_record->version.hex))
        g_string_append_printf(lines,
                               "%s has changed. Its verdicts stand until you rejudge problem:%s.\n",
                               subject, problem->label);
}

static void describe_problems(GString *lines, const Config *old, const Config *new)
{
    for (guint i = 0; i < old->files->problems->len; i++) {
        const Problem *problem = old->files->problems->pdata[i];
        if (!config_record(new, problem->id))
            g_string_append_printf(lines, "Problem %s has left the contest: %s.\n", problem->label,
                                   problem->id);
    }
    for (guint i = 0; i < new->files->problems->len; i++)
        describe_problem(lines, old, new, new->files->problems->pdata[i]);
}

void differences_describe(GString *lines, const Config *old, const Config *new)
{
    json_auto_t *was = config_to_json(old);
    json_auto_t *is = config_to_json(new);
    size_t earlier_length = lines->len;
    describe_keys(lines, "contest.yaml", json_object_get(was, "settings"),
                  json_object_get(is, "settings"));
    describe_accounts(lines, json_object_get(was, "accounts"), json_object_get(is, "accounts"));
    describe_languages(lines, json_object_get(was, "languages"), json_object_get(is, "languages"));
    describe_problems(lines, old, new);
    if (lines->len == earlier_length && !json_equal(was, is))
        g_string_append(lines, "The accounts, problems or tests are in another order.\n");
}

#include "shared/package/input_validators.h"

#include "shared/base/keys.h"
#include "shared/base/spelling.h"
#include "shared/package/icpc/settings.h"
#include "shared/package/programs.h"

#include <string.h>

#define VALID_STATUS 42

/* Settings files by name, so that each is read once; NULL for one that is absent. */
typedef struct {
    const Reader *reader;
    Constants *constants;
    GHashTable *documents;
} ValidatorSettings;

static void forget(void *document)
{
    if (document)
        document_free(document);
}

/* Mistakes in its syntax have been reported with the tests. */
static Document *load_again(const ValidatorSettings *settings, const char *name)
{
    g_autoptr(Findings) unheard = findings_new();
    Reader quiet = *settings->reader;
    quiet.findings = unheard;
    Document *document = constants_yaml(settings->constants, &quiet, name);
    if (document)
        document->findings = settings->reader->findings;
    icpc_settings_split_flags(document);
    return document;
}

/* An empty value counts too, since it clears what is inherited. */
static const Value *find_in_file(const ValidatorSettings *settings, const char *stem,
                                 const char *ending)
{
    char *name = g_strconcat(stem, ending, NULL);
    if (!g_hash_table_contains(settings->documents, name))
        g_hash_table_insert(settings->documents, g_strdup(name), load_again(settings, name));
    const Document *document = g_hash_table_lookup(settings->documents, name);
    g_free(name);
    if (!document || document->root->kind != VALUE_MAP)
        return NULL;
    for (guint i = 0; i < value_count(document->root); i++) {
        const Value *value = value_at(document->root, i);
        if (spelling_matches(value->key, "input_validator_args") ||
            spelling_matches(value->key, "input_validator_flags"))
            return value;
    }
    return NULL;
}

/* In the test's own settings, or else in the nearest folder's. */
static const Value *find_arguments(const ValidatorSettings *settings, const Test *test)
{
    g_autofree char *path = g_strconcat("data/", test->name, NULL);
    const Value *found = find_in_file(settings, path, ".yaml");
    for (char *slash; !found && (slash = strrchr(path, '/'));) {
        *slash = '\0';
        found = find_in_file(settings, path, "/test_group.yaml");
        found = found ? found : find_in_file(settings, path, "/testdata.yaml");
    }
    return found;
}

/* A map gives each validator its own, or in the legacy format names one and its flags. */
static const Value *pick_own(const Value *arguments, const Program *program)
{
    if (!arguments || arguments->kind != VALUE_MAP)
        return arguments;
    const char *name = name_base(program->name);
    g_autofree char *stem = g_strndup(name, strcspn(name, "."));
    const Value *chosen = value_find(arguments, "name");
    if (chosen)
        return !strcmp(chosen->text, name) || !strcmp(chosen->text, stem)
                   ? value_find(arguments, "flags")
                   : NULL;
    return value_find(arguments, name) ? value_find(arguments, name) : value_find(arguments, stem);
}

static GStrv list_arguments(const ValidatorSettings *settings, const Program *program,
                            const Test *test)
{
    const Value *value = pick_own(find_arguments(settings, test), program);
    g_auto(GStrv) own = NULL;
    if (value && value->kind != VALUE_NONE)
        key_read_command(value, NULL, &own);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (own)
        g_strv_builder_addv(words, (const char **)own);
    g_strv_builder_addv(words, (const char **)test->arguments);
    return g_strv_builder_end(words);
}

/* Juries share a header between problems by a link. It is not followed, but no verdict needs it. */
static bool stays_inside(Reader *reader, const char *name)
{
    g_auto(GStrv) files = reader_walk(reader, name);
    for (size_t i = 0; files[i]; i++) {
        if (reader_leads_outside(reader, files[i])) {
            reader_warn(reader, files[i],
                        "this link points outside the package, so the validator is not run; put a "
                        "copy in its place");
            return false;
        }
    }
    return true;
}

static void add_validator(Reader *reader, const ValidatorSettings *settings, const char *name)
{
    InputValidator *validator =
        verify_data_add_validator(reader->verify_data, programs_read(reader, name), VALID_STATUS);
    g_autoptr(GPtrArray) tests = verify_data_input_tests(reader->verify_data, reader->problem);
    for (guint i = 0; i < tests->len; i++)
        g_ptr_array_add(validator->arguments,
                        list_arguments(settings, validator->program, tests->pdata[i]));
}

void input_validators_read(Reader *reader)
{
    static const char *const folders[] = {"input_validators", "input_format_validators"};
    if (reader->findings->error_count)
        return;
    g_autoptr(Constants) constants = constants_read(reader);
    g_autoptr(GHashTable) documents =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, forget);
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_auto(GStrv) names = reader_list(reader, folders[i]);
        for (size_t j = 0; names[j]; j++)
            if (!programs_is_litter(reader, names[j]) && stays_inside(reader, names[j]))
                add_validator(reader, &(ValidatorSettings){reader, constants, documents}, names[j]);
    }
    for (guint i = 0; i < reader->verify_data->validators->len; i++)
        constants_fill_program(
            constants, reader,
            ((InputValidator *)reader->verify_data->validators->pdata[i])->program);
}

#include "tester/compile/sources.h"

#include "shared/base/files.h"
#include "shared/base/units.h"
#include "tester/compile/lexer.h"

#include <limits.h>
#include <sodium.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MAX_FILE_BYTES (256 * MIB)

void sources_free(Sources *sources)
{
    g_ptr_array_unref(sources->files);
    g_ptr_array_unref(sources->jury_files);
    g_strfreev(sources->names);
    g_free(sources->veil);
    g_free(sources);
}

/* As Python's "# coding: cp1251" does, in one of the first two lines. */
static bool declares_other_encoding(const char *text)
{
    return g_regex_match_simple("\\A(.*\\n)?[ \\t]*#.*coding[:=][ \\t]*+(?!utf[-_]?8)", text,
                                G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

/* NULL if the source is right as it is. Its true encoding cannot be known, and does not matter in
 * comments; read as Latin-1, bytes that differ remain characters that differ. */
static GBytes *recode(GBytes *source)
{
    size_t size_bytes = 0;
    const char *text = g_bytes_get_data(source, &size_bytes);
    size_t mark_bytes = g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    size_bytes -= mark_bytes;
    if (g_utf8_validate_len(text + mark_bytes, size_bytes, NULL) || declares_other_encoding(text))
        return mark_bytes ? g_bytes_new_from_bytes(source, mark_bytes, size_bytes) : NULL;
    char *converted = g_convert(text + mark_bytes, (gssize)size_bytes, "UTF-8", "ISO-8859-1", NULL,
                                &size_bytes, NULL);
    return g_bytes_new_take(converted, size_bytes);
}

static bool write_copy(Asset *file, GBytes *content, const char *scratch_dir, guint number,
                       GError **error)
{
    g_free(file->path);
    file->path = g_strdup_printf("%s/source%u", scratch_dir, number);
    return g_file_set_contents_full(file->path, g_bytes_get_data(content, NULL),
                                    (gssize)g_bytes_get_size(content), G_FILE_SET_CONTENTS_NONE,
                                    0644, error);
}

/* The stem that javac wants a source to have: the name of its public top-level type. A compact
 * source, whose main lies outside any class, becomes a class that is named after the file. */
static char *choose_java_stem(GBytes *source, const char *stem)
{
    Lexer lexer = lexer_start(SYNTAX_JAVA, source);
    Token public_type = {0};
    Token last = {0};
    bool is_public = false;
    int64_t depth = 0;
    for (Token token; (token = lexer_next(&lexer)).length; last = token) {
        depth +=
            (*token.text == '{' || *token.text == '(') - (*token.text == '}' || *token.text == ')');
        if (depth != 0)
            continue;
        if (last.length && lexer_is(&lexer, last, "void") && lexer_is(&lexer, token, "main")) {
            bool is_name = g_regex_match_simple("^[A-Za-z]\\w*$", stem, G_REGEX_RAW, 0);
            return g_strdup(is_name ? stem : "CompactSource");
        }
        if (is_public && !public_type.length &&
            (lexer_is(&lexer, token, "class") || lexer_is(&lexer, token, "enum") ||
             lexer_is(&lexer, token, "interface") || lexer_is(&lexer, token, "record")))
            public_type = lexer_next(&lexer);
        is_public |= lexer_is(&lexer, token, "public");
    }
    return public_type.length ? g_strndup(public_type.text, public_type.length) : g_strdup(stem);
}

static char *choose_name(const char *name, const Language *language, GBytes *source)
{
    const char *slash = strrchr(name, '/');
    const char *base = slash ? slash + 1 : name;
    const char *dot = strrchr(base, '.');
    const char *ending = dot && g_strv_contains((const char *const *)language->extensions, dot + 1)
                             ? dot + 1
                             : language->extensions[0];
    g_autofree char *own_stem = dot ? g_strndup(base, dot - base) : g_strdup(base);
    g_autofree char *stem =
        language->syntax == SYNTAX_JAVA ? choose_java_stem(source, own_stem) : g_strdup(own_stem);
    return g_strdup_printf("%.*s%s.%s", (int)(base - name), name, stem, ending);
}

/* A name is taken by a file, and by a folder that a file lies in. */
static bool is_free(const GPtrArray *files, const char *name)
{
    size_t length = strlen(name);
    for (guint i = 0; i < files->len; i++) {
        const char *other = ((const Asset *)files->pdata[i])->name;
        if (strncmp(other, name, length) == 0 && (!other[length] || other[length] == '/'))
            return false;
    }
    return true;
}

static bool adapt(Sources *sources, guint index, const Language *language, const char *scratch_dir,
                  GError **error)
{
    Asset *file = sources->files->pdata[index];
    g_autoptr(GBytes) source = file_read(file->path, MAX_FILE_BYTES, error);
    if (!source)
        return false;
    g_autoptr(GBytes) recoded = language->needs_utf8 ? recode(source) : NULL;
    g_autofree char *name = choose_name(file->name, language, recoded ? recoded : source);
    if (strlen(name) <= NAME_MAX && asset_name_is_safe(name) && is_free(sources->files, name)) {
        g_free(file->name);
        file->name = g_steal_pointer(&name);
    }
    return !recoded || write_copy(file, recoded, scratch_dir, index, error);
}

typedef enum { MENTION_NONE, MENTION_CONDITIONAL, MENTION_CERTAIN } Mention;

/* Whether a C or C++ text has an #include of the file. */
static Mention find_mention_in(const char *text, const char *name)
{
    /* The first line passes over comments and strings. */
    static const char pattern[] =
        "//.*|/\\*(?s:.*?)(?:\\*/|\\z)|\"(?:\\\\.|[^\"\\n])*+\"?"
        "|^[ \\t]*+#[ \\t]*+(if|endif|include[ \\t]*+\"(?:[^\"/\\n]*+/)*+([^\"\\n]++)\")";
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *base = g_path_get_basename(name);
    g_autoptr(GMatchInfo) match = NULL;
    Mention mention = MENTION_NONE;
    int depth = 0;
    text += g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *directive = g_match_info_fetch(match, 1);
        g_autofree char *included = g_match_info_fetch(match, 2);
        depth += (g_strcmp0(directive, "if") == 0) - (g_strcmp0(directive, "endif") == 0);
        if (g_strcmp0(included, base) != 0)
            continue;
        if (depth == 0)
            return MENTION_CERTAIN;
        mention = MENTION_CONDITIONAL;
    }
    return mention;
}

/* The same for all of a program's files. */
static bool find_mention(const Program *program, const Language *language, const char *name,
                         Mention *out_mention, GError **error)
{
    *out_mention = MENTION_NONE;
    for (guint i = 0; language->syntax == SYNTAX_C && i < program->files->len; i++) {
        const Asset *file = program->files->pdata[i];
        g_autoptr(GBytes) text = file_read(file->path, MAX_FILE_BYTES, error);
        if (!text)
            return false;
        Mention mention = find_mention_in(g_bytes_get_data(text, NULL), name);
        /* A header may be meant for teams alone, and a source for another language. */
        if (!language_owns_file(language, file->name))
            mention = MIN(mention, MENTION_CONDITIONAL);
        *out_mention = MAX(*out_mention, mention);
    }
    return true;
}

static bool is_the_jurys(const Program *include, const Asset *file)
{
    return include && asset_list_find(include->files, file->name);
}

/* Where the language was chosen by hand, the author's endings may be in another case, or foreign.
 */
static bool is_source(const Program *program, const Program *include, const Language *language,
                      const Asset *file)
{
    bool does_any_fit = false;
    bool has_author_own = false;
    for (guint i = 0; i < program->files->len; i++) {
        const Asset *other = program->files->pdata[i];
        does_any_fit |= language_fits_file(language, other->name);
        has_author_own |=
            !is_the_jurys(include, other) && language_owns_file(language, other->name);
    }
    if (has_author_own || is_the_jurys(include, file))
        return language_owns_file(language, file->name);
    return !does_any_fit || language_fits_file(language, file->name);
}

Sources *sources_prepare(const Program *program, const Program *include, const Language *language,
                         const char *scratch_dir, GError **error)
{
    g_autoptr(Sources) sources = g_new0(Sources, 1);
    sources->files = asset_list_new();
    sources->jury_files = g_ptr_array_new();
    for (guint i = 0; i < program->files->len; i++) {
        const Asset *file = program->files->pdata[i];
        Asset *copy = asset_new(file->name, file->path);
        g_ptr_array_add(sources->files, copy);
        if (is_the_jurys(include, file))
            g_ptr_array_add(sources->jury_files, copy);
    }
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; i < sources->files->len; i++) {
        const Asset *file = sources->files->pdata[i];
        if (!is_source(program, include, language, file))
            continue;
        Mention mention;
        if ((language->extensions[0] && !adapt(sources, i, language, scratch_dir, error)) ||
            !find_mention(include ? include : program, language, file->name, &mention, error))
            return NULL;
        /* Compiled by itself as well, it would define everything twice. */
        if (mention == MENTION_CERTAIN)
            continue;
        g_autofree char *name = g_strconcat("./", file->name, NULL);
        g_strv_builder_add(names, name);
    }
    sources->names = g_strv_builder_end(names);
    return g_steal_pointer(&sources);
}

bool sources_is_the_jurys(const Sources *sources, const Asset *file)
{
    return g_ptr_array_find(sources->jury_files, file, NULL);
}

bool sources_is_secret(const GPtrArray *languages, const char *name)
{
    return strchr(name, '.') && language_guess(languages, (const char *[]){name, NULL});
}

static void insert_veil(char **name, const char *veil)
{
    g_autofree char *old = *name;
    const char *dot = strrchr(old, '.');
    *name = g_strdup_printf("%.*s%s%s", (int)(dot - old), old, veil, dot);
}

bool sources_veil(Sources *sources, const Program *include, const Language *language,
                  const GPtrArray *languages, GError **error)
{
    sources->veil = g_strdup_printf(".%08x%08x%08x", randombytes_random(), randombytes_random(),
                                    randombytes_random());
    for (guint i = 0; i < sources->jury_files->len; i++) {
        Asset *file = sources->jury_files->pdata[i];
        if (!sources_is_secret(languages, file->name))
            continue;
        Mention mention;
        if (!find_mention(include, language, file->name, &mention, error))
            return false;
        if (mention != MENTION_NONE)
            continue;
        for (char **name = sources->names; *name; name++)
            if (strcmp(*name + strlen("./"), file->name) == 0)
                insert_veil(name, sources->veil);
        insert_veil(&file->name, sources->veil);
    }
    return true;
}

char *sources_unveil(const Sources *sources, const char *text)
{
    GString *plain = g_string_new(text);
    if (sources->veil)
        g_string_replace(plain, sources->veil, "", 0);
    return g_string_free(plain, false);
}

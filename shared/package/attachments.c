#include "shared/package/attachments.h"

#include "shared/package/statement_comments.h"

#include <string.h>

#define FOLDER "attachments"
#define MAX_INCLUDED_FILES 64

/* The patterns read bytes, where \s would also match a part of some letters. */
#define SPACE " \\t\\r\\n"

/* In each, the first group is a file's name. */
#define OPTIONS "\\*?\\s*+(?:\\[[^\\[\\]]*+\\])?\\s*+"
#define NAME "\\{([^{}]++)\\}"
static const char picture_pattern[] =
    "(?|\\\\includegraphics" OPTIONS NAME "|\\\\illustration\\s*\\{[^{}]*\\}\\s*" NAME
    "|\\]\\(<?([^" SPACE "()<>]+)|(?m:^)\\[[^\\]\\n]+\\]: *([^" SPACE "]+)"
    "|<img\\b[^<>]*?\\ssrc=[\"']?([^\"'" SPACE ">]+))";
static const char inclusion_pattern[] =
    "\\\\(?:input|include|lstinputlisting|verbatiminput)" OPTIONS NAME;

static gboolean is_called(const void *asset, const void *name)
{
    return strcmp(((const Asset *)asset)->name, name) == 0;
}

static bool add_once(const Reader *reader, GPtrArray *assets, const char *name, const char *as)
{
    if (g_ptr_array_find_with_equal_func(assets, as, is_called, NULL))
        return false;
    g_autofree char *valid = g_utf8_make_valid(as, -1);
    Asset *asset = reader_asset(reader, name, valid);
    if (asset)
        g_ptr_array_add(assets, asset);
    return asset != NULL;
}

bool attachments_is_there(const Reader *reader, const char *name)
{
    g_autofree char *path = g_build_filename(reader->path, name, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    reader_warn(reader, name, "this link leads nowhere, so teams will not get the file");
    return false;
}

void attachments_add(Reader *reader, const char *name, const char *as)
{
    if (attachments_is_there(reader, name))
        add_once(reader, reader->problem->booklet.attachments, name, as);
}

void attachments_add_folder(Reader *reader)
{
    g_auto(GStrv) names = reader_walk(reader, FOLDER);
    for (size_t i = 0; names[i]; i++)
        attachments_add(reader, names[i], names[i] + strlen(FOLDER "/"));
}

static GStrv find_mentions(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        char *name = g_match_info_fetch(match, 1);
        if (g_hash_table_add(seen, g_strstrip(name)))
            g_strv_builder_add(names, name + (g_str_has_prefix(name, "./") ? 2 : 0));
    }
    return g_strv_builder_end(names);
}

/* The mention with the first of the endings that makes it a file in the folder, or NULL. */
static char *complete(const Reader *reader, const char *folder, const char *mention,
                      const char *const *endings)
{
    for (; *endings; endings++) {
        g_autofree char *inner = g_strconcat(mention, *endings, NULL);
        g_autofree char *name = g_strconcat(folder, inner, NULL);
        if (asset_name_is_safe(inner) && reader_has(reader, name) &&
            !reader_has_folder(reader, name))
            return g_steal_pointer(&inner);
    }
    return NULL;
}

static void add_pictures(Reader *reader, const char *folder, const char *text)
{
    static const char *const endings[] = {"", ".png", ".jpg", ".jpeg", ".pdf", ".eps", NULL};
    g_auto(GStrv) mentions = find_mentions(text, picture_pattern);
    for (size_t i = 0; mentions[i]; i++) {
        g_autofree char *inner = complete(reader, folder, mentions[i], endings);
        g_autofree char *name = g_strconcat(folder, inner, NULL);
        if (inner && g_regex_match_simple("\\.(png|jpe?g|gif|svg|webp|bmp|pdf|eps)$", inner,
                                          G_REGEX_CASELESS, 0))
            attachments_add(reader, name, inner);
    }
}

static void add_used(Reader *reader, const char *folder, const char *text, Program *sources)
{
    static const char *const endings[] = {".tex", "", NULL};
    add_pictures(reader, folder, text);
    if (!sources)
        return;
    g_auto(GStrv) mentions = find_mentions(text, inclusion_pattern);
    for (size_t i = 0; mentions[i] && sources->files->len < MAX_INCLUDED_FILES; i++) {
        g_autofree char *inner = complete(reader, folder, mentions[i], endings);
        g_autofree char *name = g_strconcat(folder, inner, NULL);
        if (!inner || !add_once(reader, sources->files, name, inner) ||
            !g_str_has_suffix(inner, ".tex"))
            continue;
        g_autofree char *included = reader_text(reader, name);
        if (!included)
            continue;
        bool is_cut = false;
        g_autofree char *source = statement_comments_remove_latex_blocks(included, &is_cut);
        g_autofree char *shown = statement_comments_remove_latex(included, &is_cut);
        Asset *copy =
            strcmp(source, included) != 0 ? reader_made_asset(reader, inner, source) : NULL;
        if (copy) {
            asset_list_put(sources->files, copy);
            asset_free(copy);
        }
        add_used(reader, folder, shown, sources);
    }
}

void attachments_add_used(Reader *reader, const char *statement, const char *text, Program *sources)
{
    g_autofree char *folder = g_strndup(statement, name_base(statement) - statement);
    add_used(reader, folder, text, sources);
}

#include "shared/package/reader.h"

#include "shared/base/files.h"
#include "shared/base/text_file.h"
#include "shared/base/units.h"
#include "shared/base/yaml_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MAX_ENTRIES 200000
#define DEEPEST_FOLDER 16
#define LARGEST_TEXT_BYTES MIB

static char *full_path(const Reader *reader, const char *name)
{
    return g_build_filename(reader->path, name, NULL);
}

void reader_report(const Reader *reader, Severity severity, const char *name, const char *format,
                   ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *path = full_path(reader, name);
    findings_add(reader->findings, severity, path, 0, "%s", message);
}

bool reader_has(const Reader *reader, const char *name)
{
    g_autofree char *path = full_path(reader, name);
    return g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

bool reader_has_folder(const Reader *reader, const char *name)
{
    g_autofree char *path = full_path(reader, name);
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

static bool is_outside(const Reader *reader, const char *real)
{
    const char *fence = reader->fence;
    return fence && !(g_str_has_prefix(real, fence) && strchr("/", real[strlen(fence)]));
}

bool reader_leads_outside(const Reader *reader, const char *name)
{
    g_autofree char *path = full_path(reader, name);
    g_autofree char *real = realpath(path, NULL);
    return real && is_outside(reader, real);
}

/* Where the name leads in the end; NULL after reporting that it is nowhere, or outside. */
static char *resolve(const Reader *reader, const char *name)
{
    g_autofree char *path = full_path(reader, name);
    g_autofree char *real = realpath(path, NULL);
    const char *cause = g_strerror(errno);
    if (!real && g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        reader_error(reader, name, "this link leads nowhere; put the file in its place");
    else if (!real)
        reader_error(reader, name, "%s", cause);
    else if (is_outside(reader, real))
        reader_error(reader, name, "this link points outside the package; put a copy in its place");
    else
        return g_steal_pointer(&real);
    return NULL;
}

static bool is_exhausted(const Reader *reader)
{
    return reader->entries_seen > MAX_ENTRIES;
}

static GStrv list_names(Reader *reader, const char *folder)
{
    g_autofree char *real =
        reader_has(reader, folder) && !is_exhausted(reader) ? resolve(reader, folder) : NULL;
    if (!real || !g_file_test(real, G_FILE_TEST_IS_DIR))
        return NULL;
    g_autoptr(GError) error = NULL;
    GStrv names = folder_list(real, &error);
    if (names)
        reader->entries_seen += g_strv_length(names);
    else
        findings_error(reader->findings, NULL, 0, "%s", error->message);
    if (is_exhausted(reader))
        reader_error(reader, folder,
                     "there are more than %d files; remove some, or links to folders", MAX_ENTRIES);
    return names;
}

GStrv reader_list(Reader *reader, const char *folder)
{
    g_auto(GStrv) names = list_names(reader, folder);
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    for (size_t i = 0; names && names[i]; i++) {
        g_autofree char *name = g_build_filename(folder, names[i], NULL);
        g_strv_builder_add(list, name);
    }
    return g_strv_builder_end(list);
}

static bool walk(Reader *reader, const char *folder, unsigned depth, GStrvBuilder *files)
{
    if (depth > DEEPEST_FOLDER) {
        reader_error(reader, folder,
                     "folders nest more than %d deep; flatten them, or remove a link that loops",
                     DEEPEST_FOLDER);
        return false;
    }
    g_auto(GStrv) names = reader_list(reader, folder);
    for (size_t i = 0; names[i]; i++) {
        if (!reader_has_folder(reader, names[i]))
            g_strv_builder_add(files, names[i]);
        else if (!walk(reader, names[i], depth + 1, files))
            return false;
    }
    return !is_exhausted(reader);
}

GStrv reader_walk(Reader *reader, const char *folder)
{
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    if (!walk(reader, folder, 0, files))
        return g_new0(char *, 1);
    return g_strv_builder_end(files);
}

Asset *reader_asset(const Reader *reader, const char *name, const char *asset_name)
{
    g_autofree char *real = resolve(reader, name);
    struct stat status;
    if (!real)
        return NULL;
    if (stat(real, &status) != 0 || !S_ISREG(status.st_mode) || access(real, R_OK) != 0) {
        reader_error(reader, name, "this is not a readable file; check its kind and permissions");
        return NULL;
    }
    Asset *asset = asset_new(asset_name, real);
    asset->size_bytes = status.st_size;
    return asset;
}

Asset *reader_made_asset(const Reader *reader, const char *asset_name, const char *text)
{
    g_autoptr(GError) error = NULL;
    Asset *asset = asset_from_bytes(asset_name, text, strlen(text), &error);
    if (!asset)
        reader_error(reader, "", "%s", error->message);
    return asset;
}

GBytes *reader_bytes(const Reader *reader, const char *name, int64_t limit_bytes)
{
    Asset *file = reader_asset(reader, name, name);
    g_autofree char *path = full_path(reader, name);
    g_autoptr(GError) error = NULL;
    GBytes *bytes = file ? file_read(path, limit_bytes, &error) : NULL;
    g_clear_pointer(&file, asset_free);
    if (error)
        findings_error(reader->findings, NULL, 0, "%s", error->message);
    return bytes;
}

char *reader_text_in(const Reader *reader, const char *name, const char *encoding)
{
    g_autofree char *real = resolve(reader, name);
    g_autofree char *path = full_path(reader, name);
    if (!real)
        return NULL;
    if (!encoding)
        return text_file_read_utf8(path, LARGEST_TEXT_BYTES, reader->findings);
    TextFileKind kind = {encoding, "save it in the encoding that the package names",
                         LARGEST_TEXT_BYTES};
    return text_file_read(path, &kind, reader->findings);
}

char *reader_text(const Reader *reader, const char *name)
{
    return reader_text_in(reader, name, NULL);
}

Document *reader_yaml(const Reader *reader, const char *name)
{
    g_autofree char *real = reader_has(reader, name) ? resolve(reader, name) : NULL;
    g_autofree char *path = full_path(reader, name);
    return real ? yaml_file_load(path, reader->findings) : NULL;
}

Document *reader_yaml_again(const Reader *reader, const char *name)
{
    g_autoptr(Findings) unheard = findings_new();
    Reader quiet = *reader;
    quiet.findings = unheard;
    Document *document = reader_yaml(&quiet, name);
    if (document)
        document->findings = reader->findings;
    return document;
}

Document *reader_new_document(const Reader *reader, const char *name)
{
    g_autofree char *path = full_path(reader, name);
    Document *document = document_new(path, reader->findings);
    document_add(document, NULL, VALUE_MAP, NULL, 0);
    return document;
}

Document *reader_assignments(const Reader *reader, const char *name)
{
    g_autofree char *text = reader_has(reader, name) ? reader_text(reader, name) : NULL;
    if (!text)
        return NULL;
    Document *document = reader_new_document(reader, name);
    char *rest = text;
    unsigned number = 0;
    for (const char *line; (line = text_take_line(&rest));)
        document_add_assignment(document, document->root, line, ++number);
    return document;
}

const char *name_base(const char *name)
{
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

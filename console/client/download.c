#include "console/client/download.h"

#include "shared/base/error.h"
#include "shared/base/text.h"
#include "shared/base/translation.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

char *download_safe_name(const char *name)
{
    g_autofree char *flat = g_strdelimit(text_defuse(name, -1, TEXT_ONE_LINE), "/\\", '_');
    return g_strconcat(strchr(".-", *flat) ? "_" : "", flat, NULL); /* An empty one too. */
}

static bool holds(const char *path, const char *digest)
{
    Digest found;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && digest_of_file(path, &found, NULL) &&
           strcmp(found.hex, digest) == 0;
}

static bool exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

static bool is_taken(const char *path, const char *digest)
{
    return exists(path) && !holds(path, digest);
}

static bool check_way(const Download *download, GError **error)
{
    return !is_taken(download->path, download->digest.hex) ||
           error_set(error, ERROR_INPUT, _("another %s is in the way; move it, and try again"),
                     download->path);
}

static bool create(Download *download, GError **error)
{
    if (exists(download->path))
        return check_way(download, error);
    download->fd = g_mkstemp_full(download->draft_path, O_WRONLY | O_CLOEXEC, 0666);
    return download->fd >= 0 || error_from_errno(error, ERROR_INPUT, download->path);
}

Download *download_new(const Wire__Asset *asset, const char *folder, GError **error)
{
    g_autofree char *name = download_safe_name(asset->name);
    g_autoptr(Download) download = g_new(Download, 1);
    *download = (Download){.path = g_build_filename(folder, name, NULL),
                           .draft_path = g_build_filename(folder, ".agon-XXXXXX", NULL),
                           .size_bytes = asset->size_bytes,
                           .fd = -1};
    g_strlcpy(download->digest.hex, asset->digest, sizeof download->digest.hex);
    return folder_make(folder, error) && create(download, error) ? g_steal_pointer(&download)
                                                                 : NULL;
}

static bool is_name_taken(const char *folder, const char *name, const char *digest)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return is_taken(path, digest);
}

static char *free_name(const Wire__Asset *asset, const char *folder)
{
    g_autofree char *own = download_safe_name(asset->name);
    const char *ending = strrchr(own, '.') ? strrchr(own, '.') : strchr(own, '\0');
    char *name = g_strdup(own);
    for (unsigned number = 2; is_name_taken(folder, name, asset->digest); number++) {
        g_free(name);
        name = g_strdup_printf("%.*s-%u%s", (int)(ending - own), own, number, ending);
    }
    return name;
}

Download *download_restore(const Wire__ShelvedFile *file, int64_t now_contest_ms, const char *root,
                           GError **error)
{
    g_autofree char *label = download_safe_name(file->problem);
    g_autofree char *folder =
        file->run ? g_strdup_printf("%s/runs/%u-%s", root, file->run, label) : g_strdup(root);
    g_autofree char *name = free_name(file->file, folder);
    Wire__Asset renamed = *file->file;
    renamed.name = name;
    Download *download = download_new(&renamed, folder, error);
    if (download)
        download->age_ms = MAX(now_contest_ms - file->contest_ms, 0);
    return download;
}

void download_free(Download *download)
{
    if (!download_is_done(download)) {
        close(download->fd);
        unlink(download->draft_path);
    }
    g_free(download->draft_path);
    g_free(download->path);
    g_free(download);
}

bool download_is_done(const Download *download)
{
    return download->fd < 0;
}

Wire__Request *download_request(const Download *download, Arena *arena)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_FETCH);
    request->fetch->digest = arena_text(arena, download->digest.hex);
    request->fetch->offset_bytes = download->done_bytes;
    return request;
}

bool download_take(Download *download, const Wire__Reply *reply, GError **error)
{
    ProtobufCBinaryData chunk =
        reply->body_case == WIRE__REPLY__BODY_CHUNK ? reply->chunk : (ProtobufCBinaryData){0};
    if (!file_write_all(download->fd, chunk.data, chunk.len))
        return error_from_errno(error, ERROR_INPUT, download->path);
    download->done_bytes += (int64_t)chunk.len;
    if (chunk.len > 0 && download->done_bytes < download->size_bytes)
        return true;
    if (!holds(download->draft_path, download->digest.hex))
        return error_set(error, ERROR_UNAVAILABLE,
                         _("%s came damaged, and is not kept; tell the jury"), download->path);
    const struct timespec saved = {.tv_sec = time(NULL) - download->age_ms / MS_PER_S};
    if (download->age_ms > 0)
        futimens(download->fd, (struct timespec[]){saved, saved});
    if (!check_way(download, error))
        return false;
    if (rename(download->draft_path, download->path) != 0)
        return error_from_errno(error, ERROR_INPUT, download->path);
    close(download->fd);
    download->fd = -1;
    return true;
}

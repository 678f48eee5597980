#include "console/contestant/transfer.h"

void transfer_start(Transfer *transfer, View *view, ItemId first, ItemId last)
{
    if (transfer->download) {
        app_tell(view->app, TONE_PLAIN, _("Wait for the file that is being saved."));
        return;
    }
    if (!transfer->paths)
        transfer->paths = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    transfer->current = first;
    transfer->end = last + 1;
}

static void finish_file(Transfer *transfer, View *view)
{
    g_autoptr(Download) download = g_steal_pointer(&transfer->download);
    g_hash_table_insert(transfer->paths, GUINT_TO_POINTER(transfer->current++),
                        g_strdup(download->path));
    query_clear(&transfer->query);
    if (transfer->finish)
        transfer->finish(view, download, transfer->current == transfer->end);
}

/* Returns whether there is more to do at once. */
static bool take_step(Transfer *transfer, View *view, GError **error)
{
    if (!transfer->download) {
        transfer->download = transfer->begin(view, transfer->current, error);
        return transfer->download != NULL;
    }
    if (download_is_done(transfer->download)) {
        finish_file(transfer, view);
        return true;
    }
    g_autoptr(Arena) arena = arena_new();
    const Wire__Request *request = download_request(transfer->download, arena);
    const Wire__Reply *reply = query_follow(&transfer->query, view, request, request);
    return reply && download_take(transfer->download, reply, error);
}

static void stop(Transfer *transfer)
{
    g_clear_pointer(&transfer->download, download_free);
    transfer->current = transfer->end;
    query_clear(&transfer->query);
}

/* Each reply brings a drawing, which takes the chunk and asks for the next. */
void transfer_advance(Transfer *transfer, View *view)
{
    g_autoptr(GError) error = NULL;
    while (transfer->current < transfer->end && take_step(transfer, view, &error))
        continue;
    if (!error && !transfer->query.failure)
        return;
    app_tell(view->app, TONE_BAD, _("Not saved: %s"),
             error ? error->message : transfer->query.failure);
    stop(transfer);
}

void transfer_clear(Transfer *transfer)
{
    stop(transfer);
    g_clear_pointer(&transfer->paths, g_hash_table_unref);
}

const char *transfer_path(const Transfer *transfer, ItemId id)
{
    return transfer->paths ? g_hash_table_lookup(transfer->paths, GUINT_TO_POINTER(id)) : NULL;
}

void transfer_add_cell(const Transfer *transfer, ItemId id, Grid *grid)
{
    if (transfer->download && id == transfer->current)
        grid_add(grid, STYLE_WAITING, _("? %s so far"),
                 format_size(transfer->download->done_bytes).text);
    else
        grid_add(grid, STYLE_GOOD, "%s", transfer_path(transfer, id) ? _("+ Saved") : "");
}

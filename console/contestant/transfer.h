/* Saves a range of a view's items, one file after another, while the view is drawn. */
#pragma once

#include "console/client/download.h"
#include "console/ui/frame/pending_request.h"

/* Set the functions, of which the second may be NULL, and leave the rest zeroed. */
typedef struct {
    Download *(*begin)(View *view, ItemId id, GError **error);
    void (*finish)(View *view, const Download *download, bool is_last);

    GHashTable *paths; /* By item, of those that are saved. */
    Query query;
    Download *download; /* NULL unless one is under way, */
    ItemId current;     /* of this item, */
    ItemId end;         /* with those before this one to follow. */
} Transfer;

void transfer_start(Transfer *transfer, View *view, ItemId first, ItemId last);
void transfer_advance(Transfer *transfer, View *view); /* Call it at each drawing. */
void transfer_clear(Transfer *transfer);

const char *transfer_path(const Transfer *transfer, ItemId id); /* NULL until it is saved. */
void transfer_add_cell(const Transfer *transfer, ItemId id, Grid *grid);

/* Finds a run's problem quickly enough for a pass over all runs. Valid until the model changes. */
#pragma once

#include "console/client/model.h"

typedef GHashTable *LabelIndex;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(LabelIndex, g_hash_table_unref, NULL)

static inline LabelIndex label_index_of(const Model *model)
{
    LabelIndex index = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < model->contest->n_problems; i++)
        g_hash_table_insert(index, model->contest->problems[i]->label, GSIZE_TO_POINTER(i + 1));
    return index;
}

/* The problem's place, or -1. */
static inline int label_index_find(LabelIndex index, const char *label)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(index, label)) - 1;
}

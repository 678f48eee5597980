/* A file that is written under another name, and then takes its place in one step. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    char *path;
    char *draft_path;
    FILE *stream; /* A failure to write to it is reported by output_commit. */
} Output;

/* Refuses a path that is anything but a plain file, or nothing yet. */
Output *output_open(const char *path, int mode, GError **error);
void output_free(Output *output); /* Without a commit, it leaves the old file and no other. */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)

/* What is written again every few seconds should not compete with the store for the disk. */
typedef enum { OUTPUT_DURABLE, OUTPUT_FLEETING } Durability;
bool output_commit(Output *output, Durability durability, GError **error);

/* Many files in one: a zip file or a tar file if its name says so, and otherwise a .tar.gz.
 * Adding does not say that it failed; archive_writer_finish reports the first failure. */
#pragma once

#include "broker/export/output.h"

#include <stdint.h>

typedef struct ArchiveWriter ArchiveWriter;

/* All of it lies in one folder, named after the output. */
ArchiveWriter *archive_writer_new(Output *output);
void archive_writer_free(ArchiveWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ArchiveWriter, archive_writer_free)

void archive_writer_add(ArchiveWriter *writer, const char *name, const void *data,
                        size_t size_bytes);
/* A file or a folder, if there is one; without .git. Links within it stay links. */
void archive_writer_add_path(ArchiveWriter *writer, const char *name, const char *path);

bool archive_writer_finish(ArchiveWriter *writer, GError **error);

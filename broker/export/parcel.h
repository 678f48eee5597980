/* Many files in one: a zip file or a tar file if its name says so, and otherwise a .tar.gz.
 * Adding does not say that it failed; parcel_finish reports the first failure. */
#pragma once

#include "broker/export/output.h"

#include <stdint.h>

typedef struct Parcel Parcel;

/* All of it lies in one folder, named after the output. */
Parcel *parcel_new(Output *output);
void parcel_free(Parcel *parcel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Parcel, parcel_free)

void parcel_add(Parcel *parcel, const char *name, const void *data, size_t size_bytes);
/* A file or a folder, if there is one; without .git. Links within it stay links. */
void parcel_add_path(Parcel *parcel, const char *name, const char *path);

bool parcel_finish(Parcel *parcel, GError **error);

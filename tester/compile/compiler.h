/* From a program's sources to the files that run. */
#pragma once

#include "tester/compile/build.h"

typedef struct {
    const Program *program;
    const Program *include;  /* NULL, or the jury's files among the program's. */
    const char *data_prefix; /* NULL, or of the names of files that are kept and are no sources. */
    bool refuses_assembly;
    const char *speed_up_dir; /* Or NULL. */
    /* NULL, or the path of a source, and of what stands in for it while the speed-up is used. */
    const char *plain_path;
    const char *quick_path;
    const char *scratch_dir;
} Compilation;

/* Makes build->folder, which must not exist, in build->language, and fills in the rest of the
 * build. False is a fault of ours. */
bool compiler_run(Slot *slot, const Compilation *compilation, Build *build, GError **error);

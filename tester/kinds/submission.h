/* How a team's files and the jury's become one program. */
#pragma once

#include "tester/compile/build.h"

void submission_add_includes(const Problem *problem, Program *program);

/* Builds it together with the files that the problem adds. */
Build *submission_build(Slot *slot, const Problem *problem, const Program *submission,
                        GError **error);

/* A Build that no compiler made. Takes the remark. */
Build *submission_unbuilt(bool has_succeeded, char *remark);

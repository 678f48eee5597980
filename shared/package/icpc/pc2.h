/* The keys that PC2 adds to problem.yaml. */
#pragma once

#include "shared/package/problem_yaml.h"

/* Moves them out of the file's map into one of their own, which the document keeps. NULL if there
 * is no such map, as when the document is NULL. */
const Value *icpc_pc2_take_keys(Document *document);

/* Gives the settings what those keys say, or refuses it. */
void icpc_pc2_apply(const Value *map, ProblemYaml *yaml);

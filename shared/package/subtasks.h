/* The scoring of a plain folder: `points` for all its tests, or a list of `subtasks`. */
#pragma once

#include "shared/package/problem_yaml.h"

/* Once the tests are read. It does nothing to a problem that is not scored. */
void subtasks_read(const Reader *reader, const ProblemYaml *yaml);

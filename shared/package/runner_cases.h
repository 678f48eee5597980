/* The keys of a runner problem. */
#pragma once

#include "shared/package/problem_yaml.h"

/* Gives the problem its runner, and a test for each case. */
void runner_cases_read(Reader *reader, const ProblemYaml *yaml);

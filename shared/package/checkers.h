/* Finds a package's checkers and interactor, and the protocol that they speak. */
#pragma once

#include "shared/package/problem_yaml.h"

/* Once the problem has its kind, which an interactor makes KIND_INTERACTIVE. */
void checkers_read(Reader *reader, const ProblemYaml *yaml);

/* A program that judging runs: a source, a folder, or a script with a #! line. Reports one that is
 * in no known language. */
Program *checkers_read_program(Reader *reader, const char *name);

/* Reports a checker whose testlib.h prints a score for CMS, since it would accept every output. */
void checkers_refuse_cms_testlib(const Reader *reader);

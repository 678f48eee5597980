/* For tests of the readers of organisers' files. */
#pragma once

#include "shared/base/findings.h"
#include "tests/support/testing.h"

/* A new scratch folder from pairs of a file's name and its text. A text of the form "-> TARGET"
 * makes a symbolic link. */
#define folder_with(...) add_files(scratch_folder(), (const char *[]){__VA_ARGS__, NULL})
const char *add_files(const char *folder, const char *const *names_and_texts);

/* A line for each, as in "error: FILE:LINE: cause; cure". A loan until the next call. */
const char *findings_text(const Findings *findings);

#define assert_found(findings, part) assert_contains(findings_text(findings), part)
#define assert_nothing_found(findings) assert_string_equal(findings_text(findings), "")

/* The words joined by spaces. A loan until the next call. */
const char *words_text(char *const *words);

/* What every test includes: cmocka, and a few checks and scratch files on top of it. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, bool is_wanted, const char *file, int line);

/* Fails with the error's message, if there is one. */
#define assert_no_error(error) assert_string_equal((error) ? (error)->message : "", "")

/* Skips the current test unless the condition holds. `./run test` lists the reason. */
void skip_unless(bool condition, const char *reason);

/* Whether this is `./run test --all`, which may use root and heavy packages. */
bool is_full_test_run(void);

/* A new empty folder, which is removed when the test program exits. The name is a loan. */
const char *scratch_folder(void);

/* Writes folder/name, making folders on the way. Returns the path, which is a loan. */
const char *scratch_file(const char *folder, const char *name, const char *text);

/* folder/name, as a loan that lasts until the test program exits. */
const char *scratch_path(const char *folder, const char *name);

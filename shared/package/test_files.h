/* Tests, once a format has said which files they are. The validators must be read first. */
#pragma once

#include "shared/package/reader.h"

typedef struct {
    const char *name;
    const char *input; /* One of the two may be missing from the package, which is reported,
                          unless an interactor can do without the answer. */
    const char *answer;
    bool is_sample;
    GStrv arguments;
} TestFiles;

/* Appends a test to the problem, and lends it. NULL if it is not one to run: it lacks a file, or it
 * is a sample of an output-only problem. */
Test *test_files_add(const Reader *reader, const TestFiles *files);

/* The earlier arguments, if any, followed by those of the value, which may be NULL. Reports them
 * if they are meant for the built-in checker and it would refuse them. Caller frees. */
GStrv test_files_read_arguments(const Reader *reader, char *const *earlier, const Value *value);

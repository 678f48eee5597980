/* For tests of problem packages: loading them, and making Polygon, BOCA and zipped ones. */
#pragma once

#include "shared/package/package.h"
#include "tests/support/reading.h"

/* A group set-up that keeps what readers unpack out of the user's cache. */
int use_scratch_cache(void **state);

/* Fails if the package has an error. The verify data may be NULL. */
Problem *load_package(const char *path, VerifyData *verify_data);

/* Fails unless it has one; gives all findings, as a loan. */
const char *package_refusal(const char *path);

/* Fails if it has one; gives all findings, as a loan. */
const char *package_warnings(const char *path);

/* Names joined by spaces, as a loan until the next call. */
const char *asset_names(const GPtrArray *assets);

/* Parts of a problem.xml; each may be NULL. */
typedef struct {
    const char *judging; /* Attributes. */
    const char *tests;   /* What lies in <tests>. */
    const char *testset; /* More in <testset>. */
    const char *resources;
    const char *assets;
    const char *statements;
} PolygonParts;

/* Writes a standard package for the sum of two numbers, all in Python, with one manual test. Its
 * generator `gen` prints its arguments, and `many` writes the files a and b. Gives the folder. */
const char *write_polygon(const char *folder, PolygonParts parts);

/* The same problem for BOCA, with one second for each of two repetitions. */
const char *write_boca(const char *folder);

/* A new zip from pairs as for folder_with. */
#define zip_with(name, ...) write_zip(name, (const char *[]){__VA_ARGS__, NULL})
const char *write_zip(const char *name, const char *const *names_and_texts);

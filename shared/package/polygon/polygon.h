/* The parts of the reader of Polygon packages. Each takes an element of problem.xml. */
#pragma once

#include "shared/package/xml_file.h"

#define POLYGON_FILE "problem.xml"

typedef struct {
    Reader *reader;
    const Value *root;
    const Program *main_solution; /* Or NULL. */
    GHashTable *generators;       /* Program by name, as they are needed; on loan. */
    GPtrArray *test_elements;     /* Value, for each of the problem's tests. */
} Polygon;

/* The checker, the interactor, the files that join a submission, and the solutions. */
void polygon_read_programs(Polygon *polygon);
void polygon_read_validators(const Polygon *polygon); /* Once the tests are read. */

/* The one that a test's command starts with; NULL after reporting why not. */
const Program *polygon_generator(Polygon *polygon, const Value *test, const char *name);

void polygon_read_tests(Polygon *polygon, const Value *element);
void polygon_read_scoring(const Polygon *polygon, const Value *testset);
void polygon_read_statements(const Polygon *polygon); /* With the name and the examples. */

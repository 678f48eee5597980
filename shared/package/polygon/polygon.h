/* The parts of the reader of Polygon packages. Each takes an element of problem.xml. */
#pragma once

#include "shared/package/xml_file.h"

typedef struct {
    Reader *reader;
    const Value *root;
    const Program *main_solution; /* Or NULL. */
    GHashTable *generators;       /* Program by name, as they are needed; on loan. */
    GPtrArray *test_elements;     /* Value, for each of the problem's tests. */
} Polygon;

/* Reports each element and attribute that Agon does not know or does not support. */
void polygon_check_elements(const Value *root);

/* The checker, the interactor, the files that join a submission, and the solutions. */
void polygon_read_programs(Polygon *polygon);
/* Once the tests are read: the validators, and what they and the checker are told of each test. */
void polygon_read_validators(const Polygon *polygon, const Value *testset);

/* The one that a test's command starts with; NULL after reporting why not. */
const Program *polygon_generator(Polygon *polygon, const Value *test, const char *name);

void polygon_read_tests(Polygon *polygon, const Value *element);
void polygon_read_scoring(const Polygon *polygon, const Value *testset);
void polygon_read_statements(const Polygon *polygon); /* With the name and the examples. */

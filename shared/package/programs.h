/* The programs of a package: validators and the jury's solutions. */
#pragma once

#include "shared/package/reader.h"

/* Adds a file, or all that is in a folder, to the program. */
void programs_add_files(Reader *reader, const char *name, Program *program);
void programs_guess_language(const Reader *reader, Program *program);

/* Both of the above, as a new program. */
Program *programs_read(Reader *reader, const char *name);

/* The pattern's first group at its first match, in any letter case; or NULL. Caller frees. */
char *programs_search_file(const Asset *file, const char *pattern);
char *programs_search(const Program *program, const char *pattern);

bool programs_is_source(const Reader *reader, const char *name); /* By its ending. */
/* Headers, notes and what a compiler left behind. */
bool programs_is_litter(const Reader *reader, const char *name);

/* Adds output_validator, a file or a folder. False if there is none. */
bool programs_read_validator(Reader *reader);
/* Adds each program in output_validators/. False if there is none. */
bool programs_read_validators(Reader *reader);

/* Legacy packages let a solution fail in a lesser way before it fails as labelled. */
typedef enum { LABELS_STRICT, LABELS_LEGACY } LabelRules;

/* Adds every file and folder in submissions/LABEL/, once the tests are read. */
void programs_read_solutions(Reader *reader, LabelRules rules);

/* Makes a program of several scripts start at this one. */
void programs_start_at(Program *program, const char *entry);
/* If none of its scripts has a name that says so, the first starts it, as in problemtools. */
void programs_start_at_first(const Reader *reader, Program *program);

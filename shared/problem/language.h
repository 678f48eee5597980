/* Programming languages. They are data: see contest_data/languages.yaml. */
#pragma once

#include "shared/base/findings.h"

#include <stdint.h>

/* How the {entry} of a command is found. The numbers travel in messages: add at the end. */
typedef enum {
    ENTRY_FILE,     /* The only source, or else the one called main. */
    ENTRY_JVM_MAIN, /* The compiled class that has a main method. */
} EntryRule;

/* Texts and lists are empty rather than NULL. Commands are lists of words with placeholders. */
typedef struct {
    char *id;
    char *name;
    GStrv extensions;   /* Without the dot. */
    GStrv marker_files; /* A jury program with one of these files is of this language. Such a
                           language is not offered to teams. */
    GStrv compile;
    GStrv run;
    GStrv version;
    GStrv paths; /* What the toolchain reads outside /usr. */
    EntryRule entry;
    char *out_of_memory;      /* What the runtime prints when it gives up for lack of memory. */
    int64_t extra_memory_kib; /* For the runtime itself, above the problem's limit. */
    uint32_t time_percent;    /* Of the problem's time limit. */
    char *probe_file;         /* A program that prints the sum of the two numbers that it reads. */
    char *probe_source;
} Language;

Language *language_new(const char *id);
void language_free(Language *language);

GPtrArray *language_list_new(void);
const Language *language_find(const GPtrArray *languages, const char *id); /* Or NULL. */

/* The language that a user named or that was guessed (NULL: none was), or else the choices. */
const Language *language_choose(const GPtrArray *languages, const char *id, GError **error);

/* Whether a file of this name is given to the language's compiler. */
bool language_owns_file(const Language *language, const char *name);

/* The language of a program with these files, which may include headers and data. NULL when none
 * or several fit; of languages that share an extension, the first listed is taken. */
const Language *language_guess(const GPtrArray *languages, const char *const *file_names);

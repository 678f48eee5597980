/* Programming languages. They are data: see contest_data/languages.yaml. */
#pragma once

#include "shared/base/findings.h"

#include <stdint.h>

/* How the {entry} of a command is found. The numbers travel in messages: add at the end. */
typedef enum {
    ENTRY_FILE,     /* The only source, or else the one called main. */
    ENTRY_JVM_MAIN, /* The compiled class that has a main method. */
} EntryRule;

/* The family of a language whose sources Agon must look into. These numbers travel too. */
typedef enum { SYNTAX_OTHER, SYNTAX_C, SYNTAX_JAVA, SYNTAX_PASCAL } Syntax;

/* When a tester proves a language. So do these. */
typedef enum {
    PROBE_FIRST, /* Before it judges anything. */
    PROBE_LATER, /* While it judges. */
    PROBE_LAST,
    PROBE_NEVER, /* The broker says so of one that the contest has no use for. */
} ProbeTurn;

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
    GStrv packages; /* Debian's, which install it. They do not travel in messages. */
    GStrv look_in;  /* Folders that are searched for the commands' programs before any other. */
    GStrv paths;    /* What else the toolchain reads outside /usr. */
    GStrv keep;     /* Patterns for the files that a run needs. Empty: it needs all. */
    GStrv speed_up_prepare; /* Makes files, once, that the compiler is quicker with. */
    GStrv speed_up_flags;   /* Tell the compiler of them. */
    int64_t compile_cpu_ms; /* These two are 0 for the limit of any tool. */
    int64_t compile_memory_kib;
    Syntax syntax;
    bool needs_utf8;
    bool refuses_assembly;
    EntryRule entry;
    char *out_of_memory;      /* What the runtime prints when it gives up for lack of memory. */
    int64_t extra_memory_kib; /* For the runtime itself, above the problem's limit. */
    uint32_t time_percent;    /* Of the problem's time limit. */
    char *probe_file;         /* A program that prints the sum of the two numbers that it reads. */
    char *probe_source;
    ProbeTurn probe_turn;
} Language;

Language *language_new(const char *id);
void language_free(Language *language);

GPtrArray *language_list_new(void);
const Language *language_find(const GPtrArray *languages, const char *id); /* Or NULL. */

/* The language that a user named or that was guessed (NULL: none was), or else the choices. */
const Language *language_choose(const GPtrArray *languages, const char *id, GError **error);

/* Whether every tester should have it, given contest.yaml's `languages`. Where that is NULL, those
 * that testers prove first. */
bool language_is_expected(const Language *language, char *const *contest_languages);

/* Whether a file of this name is a source in the language. A.CPP is C++, but a.c is not. */
bool language_owns_file(const Language *language, const char *name);

/* The same in any letter case, for a file that somebody says is in the language. */
bool language_fits_file(const Language *language, const char *name);

/* The language of a program with these files, which may include headers and data. NULL when none
 * or several fit; of languages that share an extension, the first listed is taken. */
const Language *language_guess(const GPtrArray *languages, const char *const *file_names);

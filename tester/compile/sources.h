/* A program's files as its compiler gets them. The stored bytes and names never change; the
 * compiler's copies get the ending, the name and the encoding that it insists on. */
#pragma once

#include "shared/problem/language.h"
#include "shared/problem/problem.h"

typedef struct {
    GPtrArray *files;      /* Asset: headers and data too. */
    GPtrArray *jury_files; /* Those of them that the problem adds. */
    GStrv names; /* Those to compile. Each starts with "./", so that none is taken for an option. */
    char *veil;  /* NULL, or what sources_veil has put into names. */
} Sources;

/* `include` is NULL, or the jury's files among the program's. Changed copies are written in the
 * scratch folder. NULL is a fault of ours. */
Sources *sources_prepare(const Program *program, const Program *include, const Language *language,
                         const char *scratch_dir, GError **error);
void sources_free(Sources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)

bool sources_is_the_jurys(const Sources *sources, const Asset *file);

/* Whether teams must not read a file that the jury adds to their programs: a source in any of the
 * languages, as opposed to a header or data. */
bool sources_is_secret(const GPtrArray *languages, const char *name);

/* Gives the secret ones among the jury's files names that cannot be guessed, so that no #include or
 * .incbin reaches them. One that another of those files names must keep its name. */
bool sources_veil(Sources *sources, const Program *include, const Language *language,
                  const GPtrArray *languages, GError **error);

/* A compiler's output, with the true names. Caller frees. */
char *sources_unveil(const Sources *sources, const char *text);

/* What the reader of any format works with. Every file is reached through here, by a name relative
 * to the package, so no link can lead a reader outside it. */
#pragma once

#include "shared/base/document.h"
#include "shared/package/verify_data.h"

typedef struct {
    const char *path;  /* Of the package, as the organiser gave it. */
    const char *fence; /* The same with links resolved; NULL lets links lead anywhere. */
    const GPtrArray *languages;
    Findings *findings;
    Problem *problem; /* Its `pending` is there to add to. */
    VerifyData *verify_data;
    bool is_for_verify;    /* It is read for agon verify, not for a contest. */
    unsigned entries_seen; /* Links to folders can multiply a small package without end. */
} Reader;

void reader_report(const Reader *reader, Severity severity, const char *name, const char *format,
                   ...) G_GNUC_PRINTF(4, 5);
#define reader_error(reader, ...) reader_report(reader, SEVERITY_ERROR, __VA_ARGS__)
#define reader_warn(reader, ...) reader_report(reader, SEVERITY_WARNING, __VA_ARGS__)

/* These three report nothing. A broken link counts as there, so that reading it reports it. */
bool reader_has(const Reader *reader, const char *name);
bool reader_has_folder(const Reader *reader, const char *name);
bool reader_leads_outside(const Reader *reader, const char *name);

/* The names in a folder ("" is the package), each with the folder before it, in natural order.
 * Empty if there is no such folder. */
GStrv reader_list(Reader *reader, const char *folder);
/* The same for the files at any depth. */
GStrv reader_walk(Reader *reader, const char *folder);

/* Each gives NULL after reporting why. The last also does, silently, for an absent file. */
Asset *reader_asset(const Reader *reader, const char *name, const char *asset_name);
char *reader_text(const Reader *reader, const char *name);
Document *reader_yaml(const Reader *reader, const char *name);

/* Any bytes, with a NUL after them. */
GBytes *reader_bytes(const Reader *reader, const char *name, int64_t limit_bytes);
/* A text in an encoding as iconv names it, or with NULL in UTF-8. */
char *reader_text_in(const Reader *reader, const char *name, const char *encoding);
/* A file that was read before, so that its syntax is not reported again. */
Document *reader_yaml_again(const Reader *reader, const char *name);
/* A file that the package does not have in this form. */
Asset *reader_made_asset(const Reader *reader, const char *asset_name, const char *text);

/* A file of KEY=VALUE lines, likewise. */
Document *reader_assignments(const Reader *reader, const char *name);

/* An empty document under the file's name, for values in a syntax of their own. */
Document *reader_new_document(const Reader *reader, const char *name);

const char *name_base(const char *name); /* What follows the last slash. */

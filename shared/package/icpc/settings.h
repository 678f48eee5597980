/* testdata.yaml, test_group.yaml and a test's own NAME.yaml. */
#pragma once

#include "shared/package/constants.h"
#include "shared/package/problem_yaml.h"

#define SCORE_UNSTATED INT64_MIN

typedef struct {
    GStrv grader_flags;
    bool has_grader;
    bool goes_on; /* After a failure. */
    Score accept_score;
    Score reject_score;
    Score most_score;
} LegacySettings;

/* Of a folder or of one test. */
typedef struct {
    /* These are inherited. */
    GStrv checker_arguments;
    GStrv arguments;
    LegacySettings legacy;

    Document *document; /* NULL if it has no file. */
    Score max_score;
    int aggregation; /* Aggregation, or -1. */
    const Value *require_pass;
} IcpcSettings;

/* How scores add up. */
typedef enum { SCHEME_UNSTATED, SCHEME_LEGACY, SCHEME_2025 } Scheme;

/* What is needed to read any of them. */
typedef struct {
    Reader *reader;
    const ProblemYaml *yaml;
    Constants *constants;
    char *const *problem_arguments; /* They come before a file's own for the checker. */
    GHashTable *by_folder;
    Scheme *scheme;         /* That of the keys read so far. */
    LegacySettings grading; /* The values of problem.yaml's GradingKeys. */
} IcpcData;

IcpcData icpc_data_new(Reader *reader, const ProblemYaml *yaml, Constants *constants,
                       char *const *problem_arguments);
void icpc_data_clear(IcpcData *data);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IcpcData, icpc_data_clear)

/* Turns each text of flags or arguments among a file's keys into a list, as the format's own tools
 * split it: at white space, where a shell would take # for a comment. The document may be NULL. */
void icpc_settings_split_flags(Document *document);

/* Both take names such as "data/secret". The first gives a loan. */
const IcpcSettings *icpc_settings_of_folder(const IcpcData *data, const char *folder);
IcpcSettings *icpc_settings_of_test(const IcpcData *data, const char *stem);
void icpc_settings_free(IcpcSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IcpcSettings, icpc_settings_free)

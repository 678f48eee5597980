#include "tester/prepare/prepare.h"
#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/package/contest_files.h"
#include "shared/package/prepared.h"
#include "tester/commands/commands.h"

/* Goes on after a failure, so that all show at once. */
static json_t *prepare_all(const char *path, SlotPool *pool, const GPtrArray *problems)
{
    json_t *failures = json_object();
    g_autofree char *prepared_dir = prepared_dir_of_contest(path);
    for (guint i = 0; i < problems->len; i++) {
        Problem *problem = problems->pdata[i];
        g_autoptr(GError) error = NULL;
        prepare_problem(pool, problem, prepared_dir, &error);
        prepare_statements(pool, problem, prepared_dir, error ? NULL : &error);
        if (error)
            json_object_set_new(failures, problem->id,
                                json_pack("{si so}", "status", error_kind(error), "message",
                                          json_text(error->message)));
    }
    return failures;
}

static bool run_prepare(Invocation *invocation, GError **error)
{
    const char *path = invocation->arguments[0];
    if (!invocation->json)
        return error_set(error, ERROR_INPUT, "add --json");
    /* The broker has reported them. */
    g_autoptr(Findings) unheard = findings_new();
    g_autoptr(ContestFiles) folder = contest_files_load(path, unheard);
    g_autoptr(SlotPool) pool = slot_pool_open(folder->languages, path, cores_count(), error);
    if (pool)
        json_object_set_new(invocation->json, "failures",
                            prepare_all(path, pool, folder->problems));
    return pool != NULL;
}

const Command prepare_command = {
    .name = "prepare",
    .usage = "DIR",
    .about = "Computes what a contest's packages leave to be computed, into its state/, and lists "
             "the\nproblems that fail. The broker runs this by itself.",
    .example = "agon-tester prepare my-contest --json",
    .has_json = true,
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run_prepare,
};

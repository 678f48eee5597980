#include "tester/prepare/prepare.h"
#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/package/contest_folder.h"
#include "shared/package/shelf.h"
#include "tester/commands/commands.h"

/* Goes on after a failure, so that all show at once. */
static void prepare_all(Invocation *invocation, Workshop *workshop, const GPtrArray *problems)
{
    g_autofree char *shelf = shelf_of_contest(invocation->arguments[0]);
    for (guint i = 0; i < problems->len; i++) {
        g_autoptr(GError) error = NULL;
        if (prepare_problem(workshop, problems->pdata[i], shelf, &error) &&
            prepare_statements(workshop, problems->pdata[i], shelf, &error))
            continue;
        print_result("%s", error->message);
        invocation->exit_status = MAX(invocation->exit_status, (int)error_kind(error));
    }
}

static bool run_prepare(Invocation *invocation, GError **error)
{
    const char *path = invocation->arguments[0];
    /* The broker has reported them. */
    g_autoptr(Findings) unheard = findings_new();
    g_autoptr(ContestFolder) folder = contest_folder_load(path, unheard);
    g_autoptr(Workshop) workshop = workshop_open(folder->languages, path, cores_count(), error);
    if (workshop)
        prepare_all(invocation, workshop, folder->problems);
    return workshop != NULL;
}

const Command prepare_command = {
    .name = "prepare",
    .usage = "DIR",
    .about = "Computes what a contest's packages leave to be computed, into its state/, and prints "
             "a line\nfor each problem that fails. The broker runs this by itself.",
    .example = "agon-tester prepare my-contest",
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run_prepare,
};

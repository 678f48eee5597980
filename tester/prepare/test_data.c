#include "tester/prepare/makers.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "tester/judging/trial.h"
#include "tester/prepare/tool.h"
#include "tester/slots/job.h"
#include "tester/slots/seeds.h"

#include <fcntl.h>
#include <stdio.h>

static bool copy_into(int fd, const char *path, GError **error)
{
    g_auto(Descriptor) source = open(path, O_RDONLY | O_CLOEXEC);
    return (source >= 0 && capture_send(source, fd)) ||
           error_from_errno(error, ERROR_UNAVAILABLE, path);
}

static bool generate(Slot *slot, const PendingStep *step, SandboxJob job, GError **error)
{
    g_autoptr(Build) build = tool_build(slot, step->program, error);
    if (!build)
        return false;
    g_autoptr(GPtrArray) data = asset_list_new();
    seeds_add_data(data, step->program, build->language);
    g_autofree SandboxFile *seeds = job_files(data);
    job.seed_files = seeds;
    return tool_run_build(slot, step->program->name, build, step->arguments, job, 0, error);
}

static bool generate_files(Slot *slot, const Order *order, const char *folder, GError **error)
{
    g_autoptr(TemporaryFolder) draft = temporary_folder_new(order->scratch_dir, error);
    SandboxJob job = tool_job(-1);
    job.collect_dir = draft;
    return draft && generate(slot, order->step, job, error) &&
           (rename(draft, folder) == 0 || error_from_errno(error, ERROR_UNAVAILABLE, folder));
}

/* One run of such a generator writes many tests, so its files are kept for the other steps. */
static bool take_generated_file(Slot *slot, const Order *order, GError **error)
{
    const PendingStep *step = order->step;
    Hasher hasher;
    hasher_start(&hasher);
    hasher_add_text(&hasher, step->program->name);
    for (char **word = step->arguments; *word; word++)
        hasher_add_text(&hasher, *word);
    g_autofree char *folder =
        g_build_filename(order->scratch_dir, hasher_finish(&hasher).hex, NULL);
    g_autoptr(SlotPoolKey) held = slot_pool_key_hold(slot->pool, folder);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR) && !generate_files(slot, order, folder, error))
        return false;
    g_autofree char *path = g_build_filename(folder, step->file, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return error_set(error, ERROR_INPUT, "%s wrote no file %s", step->program->name,
                         step->file);
    return copy_into(order->fd, path, error);
}

bool make_input(Slot *slot, const Order *order, GError **error)
{
    const PendingStep *step = order->step;
    if (step->file)
        return take_generated_file(slot, order, error);
    return generate(slot, order->step, tool_job(order->fd), error);
}

bool make_answer(Slot *slot, const Order *order, GError **error)
{
    const Program *program = order->step->program;
    /* A default limit follows the answers. */
    Problem problem = *order->problem;
    if (!problem.is_output_limit_stated)
        problem.limits.output_bytes = LARGEST_TEST_BYTES;
    g_autoptr(Trial) trial = trial_prepare(slot, &problem, program, error);
    if (trial && !trial->solution->has_succeeded)
        return tool_refuse_build(program, trial->solution, error);
    if (trial && trial_write_answer(trial, slot, order->step->test, order->fd, error))
        return true;
    if (trial)
        g_prefix_error(error, "%s: ", program->name);
    return false;
}

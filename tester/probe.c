#include "tester/probe.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "tester/toolchain.h"
#include "tester/trial.h"

static bool write_text(const char *path, const char *text, GError **error)
{
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0644, error);
}

static bool judge_probe(Slot *slot, const Problem *problem, const Program *program, GError **error)
{
    g_autoptr(Trial) trial = trial_prepare(slot, problem, program, error);
    if (!trial)
        return false;
    if (!trial->solution->has_succeeded)
        return error_set(error, ERROR_UNAVAILABLE, "its probe does not compile: %s",
                         trial->solution->output);
    g_autoptr(TestResult) result = trial_run_test(trial, slot, 0, error);
    if (!result || result->verdict == VERDICT_AC)
        return result != NULL;
    const char *errors = result->errors.head ? g_bytes_get_data(result->errors.head, NULL) : "";
    return error_set(error, ERROR_UNAVAILABLE, "its probe fails: %s. %s", result->message, errors);
}

bool probe_language(Slot *slot, const Language *language, GError **error)
{
    if (!*language->probe_file)
        return toolchain_version(slot, language, error) != NULL;
    g_autoptr(TemporaryFolder) folder =
        temporary_folder_new(slot->workshop->cache->scratch_dir, error);
    if (!folder)
        return false;
    g_autofree char *source = g_build_filename(folder, "source", NULL);
    g_autofree char *input = g_build_filename(folder, "input", NULL);
    g_autofree char *answer = g_build_filename(folder, "answer", NULL);

    g_autoptr(Problem) problem = problem_new("probe");
    problem->limits.time_ms = 10 * MS_PER_S;
    problem->limits.memory_kib = 256 * MIB / KIB;
    g_ptr_array_add(problem->tests, test_new("probe", input, answer));
    g_autoptr(Program) program = program_new(language->probe_file);
    program->language = g_strdup(language->id);
    g_ptr_array_add(program->files, asset_new(language->probe_file, source));

    return write_text(source, language->probe_source, error) &&
           write_text(input, "19 23\n", error) && write_text(answer, "42\n", error) &&
           judge_probe(slot, problem, program, error);
}

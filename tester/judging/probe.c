#include "tester/judging/probe.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "tester/judging/trial.h"
#include "tester/slots/job.h"

#define SMALL_LIMIT_MIB 32
#define USUAL_LIMIT_MIB 256

#define BENCHMARK_STEPS 10000000
#define BENCHMARK_RUNS 3

/* Each step waits for a product and for a load from a table that fits a core's own cache. */
static const char benchmark_source[] =
    "static volatile unsigned table[1 << 15];\n"
    "int main(void) {\n"
    "    unsigned x = 1;\n"
    "    for (int i = 0; i < " G_STRINGIFY(
        BENCHMARK_STEPS) "; i++)\n"
                         "        x = table[x >> 17] += x * 1664525u + 1013904223u;\n"
                         "    return 0;\n"
                         "}\n";

static bool write_text(const char *path, const char *text, GError **error)
{
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0644, error);
}

static Program *write_program(const char *folder, const char *language, const char *name,
                              const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "source", NULL);
    if (!write_text(path, text, error))
        return NULL;
    Program *program = program_new(name);
    program->language = g_strdup(language);
    g_ptr_array_add(program->files, asset_new(name, path));
    return program;
}

/* ERROR_REFUSED if it compiles, and then fails. */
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
    return error_set(error, ERROR_REFUSED, "its probe fails: %s. %s", result->message, errors);
}

static bool try_probe(Slot *slot, const Language *language, int64_t memory_mib, GError **error)
{
    g_autoptr(TemporaryFolder) folder = temporary_folder_new(slot->pool->cache->scratch_dir, error);
    if (!folder)
        return false;
    g_autofree char *input = g_build_filename(folder, "input", NULL);
    g_autofree char *answer = g_build_filename(folder, "answer", NULL);
    g_autoptr(Problem) problem = problem_new("probe");
    problem->limits.time_ms = 10 * MS_PER_S;
    problem->limits.memory_kib = memory_mib * KIB;
    g_ptr_array_add(problem->tests, test_new("probe", input, answer));
    g_autoptr(Program) program =
        write_program(folder, language->id, language->probe_file, language->probe_source, error);
    return program && write_text(input, "19 23\n", error) && write_text(answer, "42\n", error) &&
           judge_probe(slot, problem, program, error);
}

char *probe_language(Slot *slot, const Language *language, GError **error)
{
    const char *version = toolchain_version(slot, language, error);
    g_autoptr(GError) cause = NULL;
    if (!version || !*language->probe_file || try_probe(slot, language, SMALL_LIMIT_MIB, &cause))
        return g_strdup(version);
    /* More memory for the run does not help a compiler, and a slow one would be waited for again.
     */
    if (error_kind(cause) != ERROR_REFUSED) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    if (!try_probe(slot, language, USUAL_LIMIT_MIB, error))
        return NULL;
    return g_strdup_printf("%s (cannot start under a limit of %d MiB)", version, SMALL_LIMIT_MIB);
}

static uint32_t run_benchmark(Slot *slot, const Build *build)
{
    g_auto(GStrv) command = build_command(build, tool_limits.memory_kib, NULL);
    SandboxJob job = {
        .limits = tool_limits, .argv = (const char *const *)command, .program_dir = build->folder};
    SandboxResult result;
    g_autofree char *output = toolchain_run(slot, build->toolchain, job, &result, NULL);
    bool has_run = output && result.ending == SANDBOX_EXITED && result.exit_code == 0;
    return has_run ? (uint32_t)(BENCHMARK_STEPS / MAX(result.cpu_us, 1)) : 0;
}

uint32_t probe_speed(Slot *slot)
{
    g_autoptr(TemporaryFolder) folder = temporary_folder_new(slot->pool->cache->scratch_dir, NULL);
    g_autoptr(Program) program =
        folder ? write_program(folder, "c", "speed.c", benchmark_source, NULL) : NULL;
    g_autoptr(Build) build = program ? build_program(slot, program, NULL) : NULL;
    uint32_t best = 0;
    for (int i = 0; build && build->has_succeeded && i < BENCHMARK_RUNS; i++) {
        uint32_t speed = run_benchmark(slot, build);
        best = MAX(best, speed);
    }
    return best;
}

/* The built-in checker, on outputs of 100 MB. */
#include "shared/base/files.h"
#include "tester/check/compare.h"
#include "tests/bench/bench.h"

#include <fcntl.h>
#include <stdio.h>

typedef struct {
    const char *answer;
    const char *output;
    const char *copy; /* Of the answer. */
    Comparison comparison;
} Outputs;

static const char *write_numbers(int decimal_count)
{
    const char *path = scratch_path(scratch_folder(), "numbers");
    FILE *file = fopen(path, "w");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 1; i <= 7700000; i++)
        fprintf(file, "%.*f%c", decimal_count, g_rand_double_range(random, 1e4, 1e5),
                i % 10 ? ' ' : '\n');
    fclose(file);
    return path;
}

static double compare_by_agon(void *data)
{
    const Outputs *outputs = data;
    double start_ms = bench_now_ms();
    g_auto(Descriptor) answer = open(outputs->answer, O_RDONLY);
    g_auto(Descriptor) output = open(outputs->output, O_RDONLY);
    g_autofree char *message = NULL;
    assert_int_equal(compare_output(&outputs->comparison, answer, output, &message), VERDICT_AC);
    return bench_now_ms() - start_ms;
}

static double compare_by_cmp(void *data)
{
    return bench_run(NULL, "cmp", ((const Outputs *)data)->answer, ((const Outputs *)data)->copy);
}

static double compare_by_diff(void *data)
{
    return bench_run(NULL, "diff", "-b", ((const Outputs *)data)->answer,
                     ((const Outputs *)data)->output);
}

void bench_checking(void **state)
{
    Outputs outputs = {.answer = write_numbers(6), .copy = write_numbers(6)};
    outputs.output = outputs.copy;
    assert_true(comparison_parse((char *[]){NULL}, &outputs.comparison, NULL));
    bench_race((Race){"Checking 100 MB, identical / cmp", 1, 7, compare_by_agon, compare_by_cmp},
               &outputs);
    outputs.output = scratch_path(scratch_folder(), "spaced");
    bench_run(NULL, "sh", "-c", "sed 's/$/ \\r/' \"$0\" > \"$1\"", outputs.answer, outputs.output);
    bench_race((Race){"  white space differs / cmp", 3, 7, compare_by_agon, compare_by_cmp},
               &outputs);
    bench_race((Race){"  the same / diff -b", 0, 3, compare_by_agon, compare_by_diff}, &outputs);
    outputs.output = write_numbers(8);
    outputs.comparison.absolute_tolerance = outputs.comparison.relative_tolerance = 1e-6;
    bench_race((Race){"  every float differs / cmp", 6, 7, compare_by_agon, compare_by_cmp},
               &outputs);
}

/* The submission is the outputs themselves. A file belongs to the test that it is named after. */
#include "tester/kinds/kinds.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/text_file.h"
#include "tester/kinds/submission.h"
#include "tester/slots/job.h"

#include <string.h>

/* What is left of a name when its spelling is put aside: "7" of "07" and of "Output_007", and
 * "big-2" of "big_02". Caller frees. */
static char *essence(const char *name)
{
    static GRegex *noise;
    if (g_once_init_enter(&noise))
        g_once_init_leave(
            &noise, g_regex_new("^(output|out|answer|ans|input|in)[-_.]?(?=\\d)|(?<!\\d)0+(?=\\d)",
                                G_REGEX_RAW, 0, NULL));
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_strdelimit(g_regex_replace_literal(noise, lower, -1, 0, "", 0, NULL), "_", '-');
}

static bool is_input(const char *name)
{
    return g_regex_match_simple("\\.in$|^input(?!.*\\.(out|ans)$)", name, G_REGEX_RAW, 0);
}

/* With its ending or without. A name that is exact comes before one that only means the same. */
static const Asset *find_output(const Problem *problem, const Program *submission, const Test *test)
{
    if (problem->tests->len == 1 && submission->files->len == 1)
        return submission->files->pdata[0];
    g_autofree char *exact = test_file_stem(test);
    g_autofree char *wanted = essence(exact);
    const Asset *found = NULL;
    for (guint i = 0; i < submission->files->len; i++) {
        const Asset *file = submission->files->pdata[i];
        if (is_input(file->name))
            continue;
        const char *dot = strrchr(file->name, '.');
        g_autofree char *stem =
            g_strndup(file->name, dot ? (size_t)(dot - file->name) : strlen(file->name));
        if (strcmp(stem, exact) == 0 || strcmp(file->name, exact) == 0)
            return file;
        g_autofree char *offered = essence(stem);
        found = !found && strcmp(offered, wanted) == 0 ? file : found;
    }
    return found;
}

static Build *match_files(Slot *slot, const Problem *problem, const Program *submission,
                          GError **error)
{
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < problem->tests->len; i++)
        g_hash_table_add(used, (void *)find_output(problem, submission, problem->tests->pdata[i]));
    g_hash_table_remove(used, NULL);
    GString *remark = g_string_new(NULL);
    for (guint i = 0; i < submission->files->len; i++)
        if (!g_hash_table_contains(used, submission->files->pdata[i]))
            g_string_append_printf(remark, "%s is not the output of any test.\n",
                                   ((const Asset *)submission->files->pdata[i])->name);
    if (remark->len)
        g_string_append(remark,
                        "Call each file after its input: the output for NAME.in is NAME.out.");
    return submission_unbuilt(g_hash_table_size(used) > 0, g_string_free(remark, false));
}

/* With the line ends that the answers have. The stored file keeps its own. */
static bool read_output(TestAttempt *attempt, const Asset *file, GError **error)
{
    g_autoptr(GBytes) given = file_read(file->path, file->size_bytes, error);
    if (!given)
        return false;
    g_autoptr(GBytes) converted = text_without_crlf(given);
    GBytes *output = converted ? converted : given;
    capture_clear(attempt->output_fd);
    return file_write_all(attempt->output_fd, g_bytes_get_data(output, NULL),
                          g_bytes_get_size(output)) ||
           error_from_errno(error, ERROR_UNAVAILABLE, file->name);
}

static bool take_output(TestAttempt *attempt, GError **error)
{
    const Asset *file =
        find_output(attempt->subject.problem, attempt->trial->submission, attempt->test);
    attempt->awaits_check = file != NULL;
    attempt->result->verdict = file ? VERDICT_AC : VERDICT_WA;
    if (!file)
        test_result_say(attempt->result, "the submission has no file for this test");
    return !file || read_output(attempt, file, error);
}

const KindOps output_only_kind = {match_files, take_output};

/* Statements become Markdown or plain text. A converter is given the statement and the files that
 * it includes, and sees nothing else of the package. */
#include "tester/prepare/makers.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "tester/job.h"
#include "tester/prepare/tool.h"

static bool has_words(int fd)
{
    g_autofree char *start = capture_text(fd, 4 * KIB);
    return g_regex_match_simple("[\\p{L}\\p{N}]", start, 0, 0);
}

bool make_statement(Slot *slot, const Order *order, GError **error)
{
    const PendingStep *step = order->step;
    g_autofree char *file = g_strconcat("./", step->file, NULL);
    const char *const *commands[] = {
        [MARKUP_LATEX] = (const char *const[]){"pandoc", "--defaults=../program/markdown.yaml",
                                               "--from=latex", "../program/macros.tex", file, NULL},
        [MARKUP_HTML] = (const char *const[]){"pandoc", "--defaults=../program/markdown.yaml",
                                              "--from=html+tex_math_dollars", file, NULL},
        [MARKUP_PDF] = (const char *const[]){"pdftotext", "-layout", "-nopgbrk", "-enc", "UTF-8",
                                             file, "-", NULL},
    };
    g_autofree char *language = g_strconcat("STATEMENT_LANGUAGE=", step->language, NULL);
    g_autofree char *settings = installed_data("statements");
    g_autofree SandboxFile *files = job_files(step->program->files);
    SandboxJob job = tool_job(order->fd);
    job.limits = tool_limits;
    job.limits.output_bytes = MIB;
    job.argv = commands[step->markup];
    job.envp = (const char *const[]){language, NULL};
    job.program_dir = settings;
    job.seed_files = files;
    if (!tool_run(slot, markup_converter(step->markup), job, 0, error))
        return false;
    return has_words(order->fd) || error_set(error, ERROR_INPUT, "there is no text in it");
}

/* Statements become Markdown or plain text. A converter is given the statement and the files that
 * it includes, and sees nothing else of the package. */
#include "tester/prepare/makers.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "tester/prepare/pdf_text.h"
#include "tester/prepare/tool.h"
#include "tester/slots/job.h"

#include <string.h>

#define LARGEST_TEXT_BYTES MIB
#define LARGEST_BOXES_BYTES (16 * MIB)

static bool convert(Slot *slot, const PendingStep *step, int fd, GError **error)
{
    g_autofree char *file = g_strconcat("./", step->file, NULL);
    const char *const *commands[] = {
        [MARKUP_LATEX] = (const char *const[]){"pandoc", "--defaults=../program/markdown.yaml",
                                               "--from=latex", "../program/macros.tex", file, NULL},
        [MARKUP_HTML] = (const char *const[]){"pandoc", "--defaults=../program/markdown.yaml",
                                              "--from=html+tex_math_dollars", file, NULL},
        [MARKUP_PDF] =
            (const char *const[]){"pdftotext", "-bbox", "-enc", "UTF-8", file, "-", NULL},
    };
    g_autofree char *language = g_strconcat("STATEMENT_LANGUAGE=", step->language, NULL);
    g_autofree char *settings = installed_data("statements");
    g_autofree SandboxFile *files = job_files(step->program->files);
    SandboxJob job = tool_job(fd);
    job.limits = tool_limits;
    job.limits.output_bytes = step->markup == MARKUP_PDF ? LARGEST_BOXES_BYTES : LARGEST_TEXT_BYTES;
    job.argv = commands[step->markup];
    job.envp = (const char *const[]){language, NULL};
    job.program_dir = settings;
    job.seed_files = files;
    return tool_run(slot, markup_converter(step->markup), job, 0, error);
}

/* A font that does not say what its letters are gives their places in it, which read as Latin-1. */
static bool is_garbled(const char *text)
{
    size_t letters = 0;
    size_t accented = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        letters += g_unichar_isalpha(character);
        accented += character >= 0xC0 && character <= 0xFF;
    }
    return accented * 2 > letters;
}

static bool check_text(const char *text, Markup markup, GError **error)
{
    if (!g_regex_match_simple("[\\p{L}\\p{N}]", text, 0, 0))
        return error_set(error, ERROR_INPUT, "there is no text in it");
    if (markup == MARKUP_PDF && is_garbled(text))
        return error_set(error, ERROR_INPUT, "its fonts do not say what their letters are");
    return strlen(text) <= LARGEST_TEXT_BYTES ||
           error_set(error, ERROR_INPUT, "it has more than 1 MiB of text");
}

bool make_statement(Slot *slot, const Order *order, GError **error)
{
    Markup markup = order->step->markup;
    g_auto(Descriptor) fd = capture_open(error);
    if (fd < 0 || !convert(slot, order->step, fd, error))
        return false;
    g_autoptr(GBytes) bytes = file_read_part(fd, 0, LARGEST_BOXES_BYTES);
    if (!bytes)
        return error_from_errno(error, ERROR_UNAVAILABLE, "reading the text");
    g_autofree char *output = g_utf8_make_valid(g_bytes_get_data(bytes, NULL), -1);
    g_autofree char *text = markup == MARKUP_PDF ? pdf_text_from_boxes(output) : g_strdup(output);
    return check_text(text, markup, error) &&
           (file_write_all(order->fd, text, strlen(text)) ||
            error_from_errno(error, ERROR_UNAVAILABLE, "writing the text"));
}

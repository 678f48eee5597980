#include "console/ui/panes/booklet.h"

#include "console/ui/markdown.h"
#include "console/ui/panes/excerpt.h"
#include "shared/problem/problem.h"

void booklet_write_text(Page *page, const Wire__ProblemSummary *problem,
                        const Wire__Statement *statement)
{
    if (problem->kind != KIND_BATCH || *problem->input_file || *problem->output_file) {
        g_autofree char *kind = words_for_kind(problem);
        page_write(page, STYLE_WAITING, "%s", kind);
        page_gap(page);
    }
    if (!*statement->text)
        page_write(page, STYLE_FAINT,
                   statement->n_attachments
                       ? _("This problem has no text here. Look for it among its attachments.")
                       : _("This problem has no text here. Look for it on paper."));
    else if (statement->format == STATEMENT_MARKDOWN)
        markdown_write(page, statement->text, problem->name);
    else
        page_write(page, STYLE_PLAIN, "%s", statement->text);
}

bool sample_is_dialogue(const Wire__ProblemSummary *problem, const Wire__Sample *sample)
{
    return problem->kind == KIND_INTERACTIVE && (!sample->answer || !sample->answer->size_bytes);
}

void booklet_write_samples(Page *page, const Wire__ProblemSummary *problem,
                           const Wire__Statement *statement)
{
    for (size_t i = 0; i < statement->n_samples; i++) {
        const Wire__Sample *sample = statement->samples[i];
        bool is_dialogue = sample_is_dialogue(problem, sample);
        page_gap(page);
        page_write(page, STYLE_STRONG, is_dialogue ? DIALOGUE_TITLE : _("Sample %zu: input"),
                   i + 1);
        page_break(page);
        excerpt_write(page, sample->input);
        if (is_dialogue)
            continue;
        page_write(page, STYLE_STRONG, _("\nSample %zu: output\n"), i + 1);
        excerpt_write(page, sample->answer);
    }
}

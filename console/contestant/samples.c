#include "console/contestant/samples.h"

#include "console/ui/panes/booklet.h"
#include "console/ui/panes/excerpt.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/translation.h"

#include <errno.h>
#include <fcntl.h>

typedef struct {
    unsigned saved;
    unsigned present;
    unsigned too_long; /* Only their heads were sent, and half a sample would mislead. */
    bool has_dialogue;
} SampleCounts;

static bool save(const char *name, const Wire__Excerpt *excerpt, SampleCounts *tally,
                 GError **error)
{
    if (!excerpt || !excerpt_is_whole(excerpt)) {
        tally->too_long++;
        return true;
    }
    g_auto(Descriptor) fd = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0 && errno == EEXIST) {
        tally->present++;
        return true;
    }
    if (fd >= 0 && file_write_all(fd, excerpt->head.data, excerpt->head.len)) {
        tally->saved++;
        return true;
    }
    g_autofree char *subject = g_strdup_printf(_("Cannot save %s"), name);
    error_from_errno(error, ERROR_INPUT, subject);
    if (fd >= 0)
        unlink(name);
    return false;
}

static char *describe(const SampleCounts *tally, const char *stem)
{
    GString *sentence = g_string_new(NULL);
    g_string_printf(sentence,
                    ngettext("Saved %u file as %s-N", "Saved %u files as %s-N", tally->saved),
                    tally->saved, stem);
    g_string_append_printf(sentence, tally->has_dialogue ? ".txt" : _(".in and %s-N.ans"), stem);
    if (tally->present)
        g_string_append_printf(sentence, _("; kept %u already here"), tally->present);
    if (tally->too_long)
        g_string_append_printf(sentence, _("; %u too long to save"), tally->too_long);
    return g_string_free(g_string_append_c(sentence, '.'), false);
}

char *samples_save(const Wire__ProblemSummary *problem, const Wire__Statement *statement,
                   const char *folder, GError **error)
{
    g_autofree char *stem = g_strdelimit(g_strdup(statement->problem), "/.", '_');
    SampleCounts tally = {0};
    for (size_t i = 0; i < statement->n_samples; i++) {
        const Wire__Sample *sample = statement->samples[i];
        bool is_dialogue = sample_is_dialogue(problem, sample);
        g_autofree char *input =
            g_strdup_printf("%s/%s-%zu.%s", folder, stem, i + 1, is_dialogue ? "txt" : "in");
        g_autofree char *answer = g_strdup_printf("%s/%s-%zu.ans", folder, stem, i + 1);
        tally.has_dialogue |= is_dialogue;
        if (!save(input, sample->input, &tally, error) ||
            (!is_dialogue && !save(answer, sample->answer, &tally, error)))
            return NULL;
    }
    return describe(&tally, stem);
}

#include "console/ui/panes/languages.h"

#define LABEL_COLUMNS 14

const char *languages_version(const Wire__Contest *contest, const char *id)
{
    for (size_t i = 0; i < contest->n_toolchains; i++)
        if (g_str_equal(contest->toolchains[i]->language, id))
            return contest->toolchains[i]->version;
    return NULL;
}

char *languages_spell(char *const *words, size_t count)
{
    GString *command = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(command, "%s%s", i ? " " : "", words[i]);
    g_string_replace(command, "{program}", ".", 0);
    return g_string_free(command, false);
}

static void write_fact(Page *page, const char *label, const char *text)
{
    if (text_is_empty(text))
        return;
    g_autofree char *indented = g_strconcat("  ", label, NULL);
    page_label(page, STYLE_FAINT, indented, LABEL_COLUMNS);
    page_write(page, STYLE_PLAIN, "%s", text);
}

static void write_allowances(Page *page, const Wire__Language *language)
{
    g_autofree char *time =
        g_strdup_printf(_("%u%% of the problem's limit"), language->time_percent);
    g_autofree char *memory = g_strdup_printf(_("%s above the problem's limit"),
                                              format_size(language->extra_memory_kib * KIB).text);
    write_fact(page, _("Time"),
               language->time_percent && language->time_percent != 100 ? time : "");
    write_fact(page, _("Memory"), language->extra_memory_kib ? memory : "");
}

static void write_language(Page *page, const Wire__Contest *contest, const Wire__Language *language)
{
    g_autofree char *compile = languages_spell(language->compile, language->n_compile);
    g_autofree char *run = languages_spell(language->run, language->n_run);
    page_gap(page);
    page->indent = 0;
    page_write(page, STYLE_STRONG, "%s", language->name);
    page_write(page, STYLE_FAINT, " (%s) ", language->id);
    for (size_t i = 0; i < language->n_extensions; i++)
        page_write(page, STYLE_PLAIN, " .%s", language->extensions[i]);

    write_fact(page, _("Version"), languages_version(contest, language->id));
    write_fact(page, _("Compiles"), compile);
    write_fact(page, _("Starts"), run);
    write_allowances(page, language);
}

void languages_write(Page *page, const Wire__Contest *contest)
{
    for (size_t i = 0; i < contest->n_languages; i++)
        write_language(page, contest, contest->languages[i]);
    if (contest->n_languages == 0)
        page_write(page, STYLE_PLAIN, _("No language is on offer yet. Tell the jury."));
}

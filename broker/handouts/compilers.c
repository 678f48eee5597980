#include "broker/handouts/compilers.h"

#include "shared/problem/language.h"

#define INSTRUCTIONS                                                                          \
    "Gather them in the kit's tester/, with internet and the testers' release of Debian:\n\n" \
    "  sh debs.sh gather %s\n\n"                                                              \
    "Install them from there on each tester, as root:\n\n"                                    \
    "  sh debs.sh install\n"

static bool is_run_by_a_problem(const ContestFiles *folder, const Language *language)
{
    bool is_run = false;
    for (guint i = 0; i < folder->problems->len; i++) {
        g_autoptr(GPtrArray) programs = problem_programs(folder->problems->pdata[i]);
        for (guint j = 0; j < programs->len; j++)
            is_run |= g_strcmp0(((const Program *)programs->pdata[j])->language, language->id) == 0;
    }
    return is_run;
}

GPtrArray *compilers_needed(const ContestFiles *folder)
{
    GPtrArray *needed = g_ptr_array_new();
    for (guint i = 0; i < folder->languages->len; i++) {
        Language *language = folder->languages->pdata[i];
        if (language_is_expected(language, folder->settings->languages) ||
            is_run_by_a_problem(folder, language))
            g_ptr_array_add(needed, language);
    }
    return needed;
}

GStrv compilers_packages(const GPtrArray *languages)
{
    GPtrArray *packages = g_ptr_array_new();
    for (guint i = 0; i < languages->len; i++)
        for (char **name = ((const Language *)languages->pdata[i])->packages; *name; name++)
            if (!g_ptr_array_find_with_equal_func(packages, *name, g_str_equal, NULL))
                g_ptr_array_add(packages, g_strdup(*name));
    g_ptr_array_add(packages, NULL);
    return (GStrv)g_ptr_array_free(packages, false);
}

static void append_language(GString *text, const Language *language)
{
    g_autofree char *packages = g_strjoinv(" ", language->packages);
    if (*packages || !language->marker_files[0])
        g_string_append_printf(text, "  %-12s %s\n", language->name,
                               *packages ? packages : "(languages.yaml names no packages for it)");
}

static char *quote_words(GStrv words)
{
    for (char **word = words; *word; word++) {
        if (g_regex_match_simple("^[-+.a-z0-9]+$", *word, 0, 0))
            continue;
        g_autofree char *bare = *word;
        *word = g_shell_quote(bare);
    }
    return g_strjoinv(" ", words);
}

char *compilers_instructions(const ContestFiles *folder)
{
    g_autoptr(GPtrArray) needed = compilers_needed(folder);
    GString *text = g_string_new("Testers need these packages:\n\n");
    for (guint i = 0; i < needed->len; i++)
        append_language(text, needed->pdata[i]);
    if (!folder->settings->languages) {
        g_string_append(text, "\ncontest.yaml has no `languages`, so teams may also use any of "
                              "these that you add:\n\n");
        for (guint i = 0; i < folder->languages->len; i++)
            if (!g_ptr_array_find(needed, folder->languages->pdata[i], NULL))
                append_language(text, folder->languages->pdata[i]);
    }
    g_auto(GStrv) packages = compilers_packages(needed);
    g_autofree char *words = quote_words(packages);
    g_string_append_printf(text, "\n" INSTRUCTIONS, words);
    return g_string_free(text, false);
}

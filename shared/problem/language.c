#include "shared/problem/language.h"

#include "shared/base/error.h"
#include "shared/base/text.h"
#include "shared/base/translation.h"

#include <string.h>

Language *language_new(const char *id)
{
    Language *language = g_new(Language, 1);
    *language = (Language){
        .id = g_strdup(id),
        .name = g_strdup(id),
        .extensions = g_new0(char *, 1),
        .marker_files = g_new0(char *, 1),
        .compile = g_new0(char *, 1),
        .run = g_new0(char *, 1),
        .version = g_new0(char *, 1),
        .packages = g_new0(char *, 1),
        .paths = g_new0(char *, 1),
        .look_in = g_new0(char *, 1),
        .keep = g_new0(char *, 1),
        .speed_up_prepare = g_new0(char *, 1),
        .speed_up_flags = g_new0(char *, 1),
        .out_of_memory = g_strdup(""),
        .time_percent = 100,
        .probe_file = g_strdup(""),
        .probe_source = g_strdup(""),
        .probe_turn = PROBE_LATER,
    };
    return language;
}

void language_free(Language *language)
{
    g_free(language->id);
    g_free(language->name);
    g_strfreev(language->extensions);
    g_strfreev(language->marker_files);
    g_strfreev(language->compile);
    g_strfreev(language->run);
    g_strfreev(language->version);
    g_strfreev(language->packages);
    g_strfreev(language->paths);
    g_strfreev(language->look_in);
    g_strfreev(language->keep);
    g_strfreev(language->speed_up_prepare);
    g_strfreev(language->speed_up_flags);
    g_free(language->out_of_memory);
    g_free(language->probe_file);
    g_free(language->probe_source);
    g_free(language);
}

GPtrArray *language_list_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)language_free);
}

const Language *language_find(const GPtrArray *languages, const char *id)
{
    for (guint i = 0; id && i < languages->len; i++) {
        const Language *language = languages->pdata[i];
        if (g_ascii_strcasecmp(language->id, id) == 0)
            return language;
    }
    return NULL;
}

const Language *language_choose(const GPtrArray *languages, const char *id, GError **error)
{
    const Language *language = language_find(languages, id);
    if (language)
        return language;
    g_autofree const char **ids = g_new(const char *, languages->len + 1);
    for (guint i = 0; i < languages->len; i++)
        ids[i] = ((const Language *)languages->pdata[i])->id;
    g_autofree char *choices = text_list_choices(ids, languages->len);
    if (id)
        error_set(error, ERROR_INPUT, _("there is no language \"%s\" here; choose %s"), id,
                  choices);
    else
        error_set(error, ERROR_INPUT,
                  _("the files' endings fit none of this contest's languages, or several; "
                    "add --language with %s"),
                  choices);
    return NULL;
}

typedef int (*TextOrder)(const char *a, const char *b);

static bool has_extension(const Language *language, const char *name, TextOrder compare)
{
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && language->extensions[i]; i++)
        if (compare(dot + 1, language->extensions[i]) == 0)
            return true;
    return false;
}

bool language_owns_file(const Language *language, const char *name)
{
    /* Compilers tell endings of one letter apart by their case: a.c is C, and a.C is C++. */
    const char *dot = strrchr(name, '.');
    bool is_one_letter = dot && strlen(dot + 1) == 1;
    return has_extension(language, name, is_one_letter ? strcmp : g_ascii_strcasecmp);
}

bool language_fits_file(const Language *language, const char *name)
{
    return has_extension(language, name, g_ascii_strcasecmp);
}

static const Language *find_by_extension(const GPtrArray *languages, const char *name,
                                         TextOrder compare)
{
    for (guint i = 0; i < languages->len; i++)
        if (has_extension(languages->pdata[i], name, compare))
            return languages->pdata[i];
    return NULL;
}

static const Language *find_by_marker(const GPtrArray *languages, const char *const *file_names)
{
    for (guint i = 0; i < languages->len; i++) {
        const Language *language = languages->pdata[i];
        for (size_t j = 0; language->marker_files[j]; j++)
            if (g_strv_contains(file_names, language->marker_files[j]))
                return language;
    }
    return NULL;
}

const Language *language_guess(const GPtrArray *languages, const char *const *file_names)
{
    const Language *guess = find_by_marker(languages, file_names);
    if (guess)
        return guess;
    for (; *file_names; file_names++) {
        /* The exact spelling first, since a.C is C++ and a.c is C. */
        const Language *language = find_by_extension(languages, *file_names, strcmp);
        if (!language)
            language = find_by_extension(languages, *file_names, g_ascii_strcasecmp);
        if (language && guess && language != guess)
            return NULL;
        guess = language ? language : guess;
    }
    return guess;
}

bool language_is_expected(const Language *language, char *const *contest_languages)
{
    if (!contest_languages)
        return language->probe_turn == PROBE_FIRST;
    return text_index_of(language->id, (const char *const *)contest_languages,
                         g_strv_length((char **)contest_languages)) >= 0;
}

#include "shared/base/translation.h"

#include "shared/base/files.h"

#include <locale.h>
#include <string.h>

#define DOMAIN "agon"

void translation_start(void)
{
    /* SSH brings along the name of a locale, which a lab machine may well lack. */
    const char *wanted = g_get_language_names()[0];
    if (!setlocale(LC_MESSAGES, "") && g_str_has_suffix(wanted, ".UTF-8")) {
        g_setenv("LANGUAGE", wanted, true);
        g_setenv("LC_ALL", "C.UTF-8", true);
        /* From glibc 2.39 on, gettext ignores LANGUAGE in a locale whose name begins with "C.".
         * As a path below the folder of locales, the same one has a name that does not. */
        setlocale(LC_MESSAGES, "/C.UTF-8");
    }
    g_autofree char *folder = installed_program("../share/locale");
    bindtextdomain(DOMAIN, folder);
    bind_textdomain_codeset(DOMAIN, "UTF-8");
}

void translation_switch(bool is_on)
{
    const char *domain = is_on ? DOMAIN : DOMAIN "-untranslated";
    /* Setting it, even to what it is, empties gettext's cache. */
    if (strcmp(textdomain(NULL), domain) != 0)
        textdomain(domain);
}

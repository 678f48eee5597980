#include "shared/wire/failure.h"

#include "shared/base/translation.h"

char *failure_words(const Wire__Failure *failure)
{
    if (!*failure->pattern)
        return g_strdup(*failure->message ? _(failure->message) : "");
    GString *words = g_string_new(NULL);
    for (const char *c = _(failure->pattern); *c; c++) {
        size_t number = *c == '{' && g_ascii_isdigit(c[1]) && c[2] == '}' ? c[1] - '0' : 0;
        if (number >= 1 && number <= failure->n_arguments) {
            g_string_append(words, failure->arguments[number - 1]);
            c += 2;
        } else {
            g_string_append_c(words, *c);
        }
    }
    return g_string_free(words, false);
}

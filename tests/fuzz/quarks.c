/* GLib drops its table of quarks on purpose each time it grows, which LeakSanitizer would report.
 * So the fuzzer keeps the product's quarks in a table of its own. */
#include <glib.h>

G_LOCK_DEFINE_STATIC(quarks);
static GHashTable *quarks;
static GPtrArray *texts;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
extern __typeof__(g_quark_from_string) __wrap_g_quark_from_string;
extern __typeof__(g_quark_to_string) __wrap_g_quark_to_string;
extern __typeof__(g_intern_string) __wrap_g_intern_string;

GQuark __wrap_g_quark_from_string(const char *text)
{
    G_LOCK(quarks);
    if (!quarks) {
        quarks = g_hash_table_new(g_str_hash, g_str_equal);
        texts = g_ptr_array_new();
    }
    if (text && !g_hash_table_contains(quarks, text)) {
        char *copy = g_strdup(text);
        g_ptr_array_add(texts, copy);
        g_hash_table_insert(quarks, copy, GUINT_TO_POINTER(texts->len));
    }
    GQuark quark = text ? GPOINTER_TO_UINT(g_hash_table_lookup(quarks, text)) : 0;
    G_UNLOCK(quarks);
    return quark;
}

const char *__wrap_g_quark_to_string(GQuark quark)
{
    G_LOCK(quarks);
    const char *text = texts && quark - 1 < texts->len ? texts->pdata[quark - 1] : NULL;
    G_UNLOCK(quarks);
    return text;
}

const char *__wrap_g_intern_string(const char *text)
{
    return __wrap_g_quark_to_string(__wrap_g_quark_from_string(text));
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

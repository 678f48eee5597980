/* GLib drops its table of quarks on purpose each time it grows, which is no leak of ours. */
#include <glib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
void __lsan_disable(void);
void __lsan_enable(void);
extern __typeof__(g_quark_from_string) __real_g_quark_from_string, __wrap_g_quark_from_string;
extern __typeof__(g_intern_string) __wrap_g_intern_string;

GQuark __wrap_g_quark_from_string(const char *text)
{
    __lsan_disable();
    GQuark quark = __real_g_quark_from_string(text);
    __lsan_enable();
    return quark;
}

const char *__wrap_g_intern_string(const char *text)
{
    return g_quark_to_string(__wrap_g_quark_from_string(text));
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

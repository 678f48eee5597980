#include "shared/base/error.h"

#include <errno.h>

G_DEFINE_QUARK(agon, agon_error)

bool error_set(GError **error, ErrorKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(AGON_ERROR, kind, format, arguments));
    va_end(arguments);
    return false;
}

bool error_from_errno(GError **error, ErrorKind kind, const char *subject)
{
    return error_set(error, kind, "%s: %s", subject, g_strerror(errno));
}

ErrorKind error_kind(const GError *error)
{
    return error->domain == AGON_ERROR ? (ErrorKind)error->code : ERROR_INPUT;
}

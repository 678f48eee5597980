#include "tests/fuzz/targets/stand_ins.h"

#include "broker/ledger/wall_clock.h"
#include "broker/store/store.h"
#include "shared/base/units.h"

StandIns stand_ins;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
#define WRAPPED(name) extern __typeof__(name) __real_##name, __wrap_##name
WRAPPED(port_open);
WRAPPED(port_send);
WRAPPED(port_free);
WRAPPED(store_commit);
WRAPPED(g_timeout_add);
WRAPPED(g_get_monotonic_time);
WRAPPED(wall_clock_uptime_ms);

Port *__wrap_port_open(const char *listen, const KeyPair *keys, PortHandlers handlers,
                       void *user_data, GError **error)
{
    stand_ins.handlers = handlers;
    stand_ins.server = user_data;
    return (Port *)&stand_ins;
}

bool __wrap_port_send(Port *port, GBytes *route, GBytes *data)
{
    stand_ins.on_delivery(route, data, stand_ins.data);
    return true;
}

void __wrap_port_free(Port *port)
{
    stand_ins.server = NULL;
}

bool __wrap_store_commit(Store *store, GError **error)
{
    g_autoptr(GError) failure = NULL;
    __real_store_commit(store, &failure);
    g_assert_no_error(failure);
    return true;
}

/* Each round of the main loop is a tick. */
guint __wrap_g_timeout_add(guint interval_ms, GSourceFunc function, void *data)
{
    return __real_g_timeout_add(0, function, data);
}

gint64 __wrap_g_get_monotonic_time(void)
{
    return __real_g_get_monotonic_time() + stand_ins.skipped_ms * US_PER_MS;
}

int64_t __wrap_wall_clock_uptime_ms(void)
{
    return __real_wall_clock_uptime_ms() + stand_ins.skipped_ms;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

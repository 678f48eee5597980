#include "broker/ledger/takeover.h"

#include "broker/ledger/log.h"
#include "broker/ledger/signatures.h"
#include "shared/wire/succession.h"

/* Of one hello, whose latest come last. Each costs the check of a signature. */
#define MAX_NOTICES 16

uint32_t takeover_replaced_by_epoch(const Ledger *ledger)
{
    g_autoptr(Rows) rows = store_read_all(ledger->store, "SELECT replaced_by_epoch FROM contest");
    return rows_next(rows) ? rows_count(rows, 0) : 0;
}

ProtobufCBinaryData takeover_sign_notice(const Ledger *ledger, Arena *arena)
{
    Wire__TakeoverNotice notice = WIRE__TAKEOVER_NOTICE__INIT;
    notice.contest_id = ledger->contest_id;
    notice.epoch = ledger->epoch;
    notice.replaced_by_epoch = takeover_replaced_by_epoch(ledger);
    if (notice.epoch <= SUCCESSION_FIRST_EPOCH && !notice.replaced_by_epoch)
        return (ProtobufCBinaryData){0};
    return signature_add(ledger, arena, SIGNED_NOTICE, &notice);
}

static void be_replaced(Ledger *ledger, uint32_t epoch)
{
    log_alert_once(ledger, TAKEOVER_ALERT);
    store_write(ledger->store, "UPDATE contest SET replaced_by_epoch = ?", NUMBER(epoch));
}

void takeover_clear(Store *store)
{
    store_write_values(store, "UPDATE contest SET replaced_by_epoch = 0", NULL);
    store_write(store,
                "INSERT OR IGNORE INTO dismissals (alert) SELECT 'log ' || id FROM log"
                " WHERE action = ?",
                TEXT(TAKEOVER_ALERT));
}

/* Clients show the notice for good, so the jury is told once in an epoch. */
static void tell_of_predecessor(Ledger *ledger)
{
    g_autofree char *text = g_strdup_printf(
        "The broker that this one replaced at %s is running again. It now takes no runs, and "
        "teams hand in those that it took. Stop it, and repeat here any ruling or answer that was "
        "made there.",
        format_local_time((int64_t)ledger->epoch * MS_PER_S).text);
    g_autoptr(Rows) told = store_read(
        ledger->store, "SELECT 1 FROM alerts CROSS JOIN log ON log.id = entry WHERE action = ?",
        TEXT(text));
    if (!rows_next(told) && ledger_has_room(ledger))
        log_alert(ledger, (LogEntry){0}, "%s", text);
}

void takeover_read_notices(Ledger *ledger, const Wire__Hello *hello)
{
    g_autoptr(StoreWork) work = store_begin_work(ledger->store, "the notices of a takeover");
    if (!work)
        return;
    g_autoptr(Arena) arena = arena_new();
    for (size_t i = hello->n_notices - MIN(hello->n_notices, MAX_NOTICES); i < hello->n_notices;
         i++) {
        const Wire__TakeoverNotice *notice =
            signature_open(ledger, arena, SIGNED_NOTICE, hello->notices[i]);
        if (!notice || !g_str_equal(notice->contest_id, ledger->contest_id))
            continue;
        uint32_t latest = MAX(notice->epoch, notice->replaced_by_epoch);
        uint32_t replaced_by_epoch = takeover_replaced_by_epoch(ledger);
        if (latest > MAX(ledger->epoch, replaced_by_epoch))
            be_replaced(ledger, latest);
        else if (notice->replaced_by_epoch == ledger->epoch && !replaced_by_epoch)
            tell_of_predecessor(ledger);
    }
}

#include "broker/ledger/log.h"

#include "shared/base/print.h"

static int64_t add_entry(Ledger *ledger, LogEntry entry, const char *action)
{
    const char *author = entry.author ? entry.author->login : NULL;
    int64_t id = store_write(
        ledger->store,
        "INSERT INTO log (at_unix_ms, author, action, reason, ruling, rejudge, run)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        NUMBER(ledger->now_unix_ms), TEXT(author), TEXT(action), TEXT(entry.reason),
        NUMBER_OR_NULL(entry.ruling), NUMBER_OR_NULL(entry.rejudge), NUMBER_OR_NULL(entry.run));
    if (!ledger->news.first_log_entry)
        ledger->news.first_log_entry = (uint32_t)id;
    print_log("%s%s%s", author ? author : "", author ? ": " : "", action);
    return id;
}

void log_add(Ledger *ledger, LogEntry entry, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *action = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add_entry(ledger, entry, action);
}

void log_alert(Ledger *ledger, LogEntry entry, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *action = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    int64_t message = add_entry(ledger, entry, action);
    store_write(ledger->store, "INSERT INTO alerts (entry) VALUES (?)", NUMBER(message));
    ledger->news.has_health = true;
}

void log_alert_once(Ledger *ledger, const char *text)
{
    g_autoptr(Rows) waiting =
        store_read(ledger->store,
                   "SELECT 1 FROM alerts CROSS JOIN log ON log.id = entry WHERE action = ?"
                   " AND 'log ' || entry NOT IN (SELECT alert FROM dismissals)",
                   TEXT(text));
    if (!rows_next(waiting))
        log_alert(ledger, (LogEntry){0}, "%s", text);
}

GPtrArray *log_read(const Ledger *ledger, Arena *arena, uint32_t first_entry, uint32_t run)
{
    g_autoptr(Rows) rows =
        store_read(ledger->store,
                   "SELECT id, at_unix_ms, author, action, reason, ruling, rejudge, run FROM log"
                   " WHERE id >= ?1 AND (?2 = 0 OR run = ?2) ORDER BY id",
                   NUMBER(first_entry), NUMBER(run));
    GPtrArray *entries = g_ptr_array_new();
    while (rows_next(rows)) {
        Wire__LogEntry *message = wire_new(arena, log_entry);
        message->id = rows_count(rows, 0);
        message->unix_ms = rows_number(rows, 1);
        message->contest_ms = clock_contest_ms(ledger->terms->clock, message->unix_ms);
        message->author = arena_text(arena, rows_text(rows, 2));
        message->action = arena_text(arena, rows_text(rows, 3));
        message->reason = arena_text(arena, rows_text(rows, 4));
        message->ruling = rows_count(rows, 5);
        message->rejudge = rows_count(rows, 6);
        message->run = rows_count(rows, 7);
        g_ptr_array_add(entries, message);
    }
    return entries;
}

#include "broker/ledger/vouchers.h"

#include "broker/ledger/log.h"
#include "broker/ledger/signatures.h"
#include "broker/ledger/voucher_clock.h"
#include "shared/base/error.h"

#define RESERVED_RUNS 10000

#define RUNS_ARE_MISSING                                                                           \
    "This store lacked runs that have receipts, so it is an older copy of the contest. They come " \
    "back as teams connect; the log lists them. Repeat any jury action that the log lacks."

static Digest files_digest(const Wire__Submit *submit)
{
    Hasher hasher;
    hasher_start(&hasher);
    hasher_add_text(&hasher, wire_sources_digest(submit->sources, submit->n_sources).hex);
    for (size_t i = 0; i < submit->n_sources; i++)
        hasher_add_text(&hasher, submit->sources[i]->name);
    return hasher_finish(&hasher);
}

static bool is_in_time(const Ledger *ledger, const Run *run)
{
    return terms_count(ledger->terms, run->team->index, run_contest_ms(ledger, run));
}

ProtobufCBinaryData voucher_sign(const Ledger *ledger, Arena *arena, const Run *run,
                                 const Wire__Request *request)
{
    Digest files = files_digest(request->submit);
    Wire__Voucher voucher = WIRE__VOUCHER__INIT;
    voucher.contest_id = ledger->contest_id;
    voucher.run = run->id;
    voucher.team = run->team->login;
    voucher.problem = ((const Problem *)ledger->problems->pdata[run->problem])->id;
    voucher.language = (char *)run->language;
    voucher.files_digest = files.hex;
    voucher.received_unix_ms = run->received_unix_ms;
    voucher.request_id = request->id;
    voucher.was_in_time = is_in_time(ledger, run);
    voucher_clock_write(ledger, arena, run->team, &voucher);
    return signature_add(ledger, arena, SIGNED_VOUCHER, &voucher);
}

const Wire__Voucher *voucher_read(const Ledger *ledger, Arena *arena, const Wire__Submit *submit,
                                  Run *out_stamp, GError **error)
{
    const Wire__Voucher *voucher = signature_open(ledger, arena, SIGNED_VOUCHER, submit->voucher);
    if (!voucher || !g_str_equal(voucher->contest_id, ledger->contest_id) ||
        !g_str_equal(voucher->files_digest, files_digest(submit).hex)) {
        error_set(error, ERROR_REFUSED, "that is no receipt for these files");
        return NULL;
    }
    int problem = ledger_problem_by_id(ledger, voucher->problem);
    *out_stamp = (Run){.id = voucher->run,
                       .team = ledger_member(ledger, voucher->team),
                       .problem = problem,
                       .language = g_intern_string(voucher->language),
                       .received_unix_ms = voucher->received_unix_ms};
    if (out_stamp->team && problem >= 0)
        return voucher;
    error_set(error, ERROR_UNAVAILABLE,
              "this broker lacks the team or the problem of run %u; tell the jury", voucher->run);
    return NULL;
}

static bool is_number_taken(const Ledger *ledger, uint32_t id)
{
    g_autoptr(Rows) rows = store_read(ledger->store, "SELECT 1 FROM runs WHERE id = ?", NUMBER(id));
    return rows_next(rows);
}

/* The number of the run that this broker made of the same request, or 0. If its reply was lost, the
 * request went on to another broker, whose voucher has another number and another time. */
static uint32_t run_of_request(const Ledger *ledger, const Wire__Voucher *voucher)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Rows) rows =
        store_read(ledger->store, "SELECT reply FROM replies WHERE login = ? AND request = ?",
                   TEXT(voucher->team), NUMBER((int64_t)voucher->request_id));
    g_autoptr(GBytes) packed = voucher->request_id && rows_next(rows) ? rows_blob(rows, 0) : NULL;
    const Wire__Reply *reply =
        packed ? arena_unpack(arena, &wire__reply__descriptor, packed) : NULL;
    return reply && reply->body_case == WIRE__REPLY__BODY_RECEIPT ? reply->receipt->run->id : 0;
}

Run *voucher_find_run(const Ledger *ledger, const Wire__Voucher *voucher, const Run *stamp,
                      const Wire__Submit *submit)
{
    Digest sources = wire_sources_digest(submit->sources, submit->n_sources);
    uint32_t of_request = run_of_request(ledger, voucher);
    /* With its number free, a run of the same moment and the same files is another one. */
    bool may_be_here = is_number_taken(ledger, stamp->id);
    Run *found = NULL;
    for (guint i = 0; i < stamp->team->runs->len; i++) {
        Run *run = stamp->team->runs->pdata[i];
        bool has_its_time = may_be_here && run->received_unix_ms == stamp->received_unix_ms;
        if ((run->id == of_request || has_its_time) && run->problem == stamp->problem &&
            g_str_equal(run_sources_digest(ledger, run).hex, sources.hex) &&
            (!found || run->id == stamp->id))
            found = run;
    }
    return found;
}

void vouchers_reserve_numbers(Store *store)
{
    store_write(store,
                "UPDATE contest SET first_run ="
                " (max(first_run, (SELECT ifnull(max(id), 0) FROM runs)) / 1000 + 1) * 1000 + ?",
                NUMBER(RESERVED_RUNS));
}

/* A promotion has done so already. A folder that was copied by hand learns of the need only now. */
static void reserve_numbers_from(Ledger *ledger, uint32_t id)
{
    if (id < ledger->first_run)
        return;
    vouchers_reserve_numbers(ledger->store);
    g_autoptr(Rows) rows = store_read_all(ledger->store, "SELECT first_run FROM contest");
    if (rows_next(rows))
        ledger->first_run = rows_count(rows, 0);
}

Run *voucher_restore_run(Ledger *ledger, const Wire__Voucher *voucher, Run stamp,
                         const Wire__Submit *submit, const char *address)
{
    log_alert_once(ledger, RUNS_ARE_MISSING);
    voucher_clock_restore(ledger, stamp.team, voucher);
    reserve_numbers_from(ledger, stamp.id);
    if (is_number_taken(ledger, stamp.id))
        stamp.id = 0;
    Run *run = runs_add(ledger, stamp, submit, address);
    LogEntry entry = {.run = run->id};
    if (run->id == voucher->run)
        log_add(ledger, entry, "run %u is restored from its receipt", run->id);
    else
        log_add(ledger, entry, "run %u is restored from its receipt, which calls it run %u",
                run->id, voucher->run);
    /* An older voucher does not say so, but no team can send a run before the start. */
    bool should_count = voucher->was_in_time || run_contest_ms(ledger, run) < 0;
    if (should_count && !is_in_time(ledger, run))
        log_alert_once(ledger, "Restored runs lie outside the contest's time here, and do not "
                               "count. Check the start and the duration; see `agon jury log`.");
    return run;
}

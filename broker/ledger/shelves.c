#include "broker/ledger/shelves.h"

#include "broker/ledger/runs.h"
#include "shared/wire/convert.h"

/* What a row costs besides its content, so that empty files have a limit too. */
#define ROW_BYTES "512"

void shelves_save(Ledger *ledger, const Member *team, const Wire__Source *file)
{
    Digest digest = runs_keep_source(ledger, file);
    store_write(ledger->store,
                "INSERT INTO saved_files (team, name, digest, size_bytes, saved_unix_ms)"
                " VALUES (?, ?, ?, ?, ?)",
                TEXT(team->login), TEXT(file->name), TEXT(digest.hex),
                NUMBER((int64_t)file->content.len), NUMBER(ledger->now_unix_ms));
}

int64_t shelves_used_bytes(const Ledger *ledger, const Member *team)
{
    g_autoptr(Rows) rows = store_read(ledger->store,
                                      "SELECT total(bytes) FROM (SELECT size_bytes + " ROW_BYTES
                                      " * count(*) AS bytes FROM saved_files WHERE team = ?"
                                      " GROUP BY digest)",
                                      TEXT(team->login));
    return rows_next(rows) ? rows_number(rows, 0) : 0;
}

static void add_saved(const Ledger *ledger, Arena *arena, const Member *team, Wire__Shelf *shelf)
{
    /* Beside max(), SQLite takes the other columns from the row that has it. */
    g_autoptr(Rows) rows =
        store_read(ledger->store,
                   "SELECT max(id), name, digest, size_bytes, saved_unix_ms"
                   " FROM saved_files WHERE team = ? GROUP BY name ORDER BY 1 DESC",
                   TEXT(team->login));
    while (rows_next(rows)) {
        Wire__ShelvedFile *saved = wire_new(arena, shelved_file);
        saved->file = wire_new(arena, asset);
        saved->file->name = arena_text(arena, rows_text(rows, 1));
        saved->file->digest = arena_text(arena, rows_text(rows, 2));
        saved->file->size_bytes = rows_number(rows, 3);
        saved->contest_ms = clock_contest_ms(ledger->terms->clock, rows_number(rows, 4));
        wire_append(arena, shelf, files, saved);
    }
}

static void add_submitted(const Ledger *ledger, Arena *arena, const Run *run, Wire__Shelf *shelf)
{
    g_autoptr(Program) program = run_program(ledger, run);
    for (guint i = 0; i < program->files->len; i++) {
        Wire__ShelvedFile *submitted = wire_new(arena, shelved_file);
        submitted->file = asset_to_wire(arena, program->files->pdata[i]);
        submitted->contest_ms = run_contest_ms(ledger, run);
        submitted->run = run->id;
        submitted->problem =
            arena_text(arena, ((const Problem *)ledger->problems->pdata[run->problem])->label);
        wire_append(arena, shelf, files, submitted);
    }
}

Wire__Shelf *shelves_list(const Ledger *ledger, Arena *arena, const Member *team)
{
    Wire__Shelf *shelf = wire_new(arena, shelf);
    add_saved(ledger, arena, team, shelf);
    for (guint i = team->runs->len; i-- > 0;)
        add_submitted(ledger, arena, team->runs->pdata[i], shelf);
    return shelf;
}

bool shelves_hold(const Ledger *ledger, const Member *team, const char *digest)
{
    g_autoptr(Rows) saved =
        store_read(ledger->store, "SELECT 1 FROM saved_files WHERE team = ? AND digest = ?",
                   TEXT(team->login), TEXT(digest));
    bool is_held = rows_next(saved);
    for (guint i = team->runs->len; !is_held && i-- > 0;) {
        g_autoptr(Rows) submitted =
            store_read(ledger->store, "SELECT 1 FROM run_files WHERE run = ? AND digest = ?",
                       NUMBER(((const Run *)team->runs->pdata[i])->id), TEXT(digest));
        is_held = rows_next(submitted);
    }
    return is_held;
}

#include "broker/net/boards.h"

#include "shared/wire/board.h"

/* About half of a gigabit network. */
#define PACE_BYTES_PER_MS (64 * KIB)
#define MAX_BURST_BYTES (4 * MIB)

typedef struct {
    GBytes *packed; /* As an update with this row alone; NULL until it is asked for. */
    uint64_t revision;
} PackedRow;

typedef struct {
    GArray *rows; /* PackedRow, by team. */
    /* The last answer, which the next watcher most likely needs too. */
    GBytes *changes;
    uint64_t changes_since;
    uint64_t changes_until;
} PackedBoard;

/* Audiences that get the same board see the same rows. */
enum { BOARD_NONE, BOARD_NAMES_ONLY, BOARD_PUBLIC, BOARD_TRUE, BOARD_COUNT };

struct Boards {
    PackedBoard boards[BOARD_COUNT];
    int64_t room_bytes;
    int64_t room_mono_ms;
};

static void packed_row_clear(void *row)
{
    g_bytes_unref(((PackedRow *)row)->packed);
}

Boards *boards_new(void)
{
    Boards *boards = g_new0(Boards, 1);
    for (size_t i = 0; i < BOARD_COUNT; i++) {
        boards->boards[i].rows = g_array_new(false, true, sizeof(PackedRow));
        g_array_set_clear_func(boards->boards[i].rows, packed_row_clear);
    }
    return boards;
}

void boards_free(Boards *boards)
{
    for (size_t i = 0; i < BOARD_COUNT; i++) {
        g_array_unref(boards->boards[i].rows);
        g_bytes_unref(boards->boards[i].changes);
    }
    g_free(boards);
}

static BoardMark latest_mark(const Audience *audience, const Wire__Look *look)
{
    if (!look->standings || !audience_sees_rows(audience))
        return (BoardMark){0};
    const Standings *standings = audience_standings(audience, look);
    return (BoardMark){!audience_sees_problems(audience)               ? BOARD_NAMES_ONLY
                       : standings == audience->ledger->true_standings ? BOARD_TRUE
                                                                       : BOARD_PUBLIC,
                       standings_revision(standings)};
}

bool boards_are_ahead(const Audience *audience, const Wire__Look *look, BoardMark mark)
{
    BoardMark latest = latest_mark(audience, look);
    return latest.board != mark.board || latest.revision != mark.revision;
}

bool boards_have_room(Boards *boards, const Audience *audience)
{
    int64_t mono_ms = now_mono_ms();
    boards->room_bytes = MIN(
        boards->room_bytes + (mono_ms - boards->room_mono_ms) * PACE_BYTES_PER_MS, MAX_BURST_BYTES);
    boards->room_mono_ms = mono_ms;
    return boards->room_bytes > 0 || audience_is_jury(audience);
}

static GBytes *pack_row(const Audience *audience, const Standings *standings, uint32_t team)
{
    g_autoptr(Arena) arena = arena_new();
    Audience scratch = *audience;
    scratch.arena = arena;
    const Wire__Row *row = audience_row(&scratch, standings, team);
    return row ? board_pack_row(row) : g_bytes_new_static("", 0);
}

static GBytes *pack_changes(PackedBoard *board, const Audience *audience,
                            const Standings *standings, uint64_t since)
{
    GByteArray *changes = g_byte_array_new();
    g_array_set_size(board->rows, audience->ledger->accounts->len);
    for (uint32_t team = 0; team < board->rows->len; team++) {
        uint64_t revision = standings_row_revision(standings, team);
        if (revision <= since)
            continue;
        PackedRow *row = &g_array_index(board->rows, PackedRow, team);
        if (row->revision != revision) {
            g_bytes_unref(row->packed);
            *row = (PackedRow){pack_row(audience, standings, team), revision};
        }
        g_byte_array_append(changes, g_bytes_get_data(row->packed, NULL),
                            (guint)g_bytes_get_size(row->packed));
    }
    return g_byte_array_free_to_bytes(changes);
}

void boards_add_rows(Boards *boards, const Audience *audience, const Wire__Look *look,
                     BoardMark *mark, Wire__Update *update)
{
    BoardMark latest = latest_mark(audience, look);
    uint64_t since = mark->board == latest.board ? mark->revision : 0;
    *mark = latest;
    if (since == latest.revision)
        return;
    PackedBoard *board = &boards->boards[latest.board];
    if (board->changes_since != since || board->changes_until != latest.revision) {
        g_bytes_unref(board->changes);
        board->changes = pack_changes(board, audience, audience_standings(audience, look), since);
        board->changes_since = since;
        board->changes_until = latest.revision;
    }
    wire_attach(audience->arena, update, board->changes);
    if (!audience_is_jury(audience))
        boards->room_bytes -= (int64_t)g_bytes_get_size(board->changes);
}

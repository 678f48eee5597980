/* Standings from a contest's files, printed or exported. */
#include "broker/commands/commands.h"
#include "broker/export/standings_csv.h"
#include "broker/history/round.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"
#include "shared/base/text.h"
#include "shared/wire/board_report.h"

#include <string.h>

/* The folders in order, each with the history of the same position, if there are histories. */
static GArray *find_sources(const Invocation *invocation, GError **error)
{
    g_autoptr(GArray) sources = g_array_new(false, true, sizeof(RoundSource));
    g_autoptr(GPtrArray) folders = invocation_values(invocation, "contest");
    g_autoptr(GPtrArray) histories = invocation_values(invocation, "history");
    for (char **folder = invocation->arguments; *folder; folder++)
        g_ptr_array_add(folders, *folder);
    guint count = MAX(folders->len, histories->len);
    if (count == 0 || (folders->len && histories->len && folders->len != histories->len)) {
        error_set(error, ERROR_INPUT,
                  "name each round's folder, and a --history for all of them or for none; "
                  "--history store stands for a round's own store");
        return NULL;
    }
    for (guint i = 0; i < count; i++) {
        RoundSource source = {folders->len ? folders->pdata[i] : NULL,
                              histories->len ? histories->pdata[i] : NULL};
        if (source.folder && g_strcmp0(source.history, "store") == 0)
            source.history = NULL;
        g_array_append_val(sources, source);
    }
    return g_steal_pointer(&sources);
}

static Round *load_rounds(Arena *arena, const Invocation *invocation, StandingsView view,
                          GError **error)
{
    g_autoptr(GArray) sources = find_sources(invocation, error);
    return sources ? rounds_load(arena, sources, view, error) : NULL;
}

static bool run_standings(Invocation *invocation, GError **error)
{
    StandingsView view = invocation_has(invocation, "public") ? STANDINGS_PUBLIC : STANDINGS_TRUE;
    g_autoptr(Arena) arena = arena_new();
    const Round *round = load_rounds(arena, invocation, view, error);
    g_autoptr(GArray) placings = round ? round_rank(round) : NULL;
    return round && board_report(round->contest, placings, invocation, error);
}

const Command rounds_standings_command = STANDINGS_COMMAND(run_standings);

static bool check_export(const char *format, const char *path, GError **error)
{
    if (format && g_ascii_strcasecmp(format, "csv") != 0)
        return error_set(error, ERROR_INPUT, "--format is \"%s\"; the only format is csv", format);
    if (text_is_empty(path))
        return error_set(error, ERROR_INPUT, "add --output PATH, the file to write");
    /* The file is replaced in one step, which would put it in the place of a device or a link. */
    bool is_special =
        g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    if (is_special || g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return error_set(error, ERROR_INPUT, "%s is not a plain file; name one to write", path);
    return true;
}

static bool run_export(Invocation *invocation, GError **error)
{
    const char *path = invocation_option(invocation, "output");
    const char *group = invocation_option(invocation, "group");
    StandingsView view = invocation_has(invocation, "unfrozen") ? STANDINGS_TRUE : STANDINGS_PUBLIC;
    if (!check_export(invocation_option(invocation, "format"), path, error))
        return false;
    g_autoptr(Arena) arena = arena_new();
    const Round *round = load_rounds(arena, invocation, view, error);
    g_autoptr(GArray) placings = round ? round_rank(round) : NULL;
    if (!round || (group && !board_keep_group(placings, group, error)))
        return false;
    g_autofree char *csv = standings_csv(round->contest, placings);
    if (!file_write(path, csv, strlen(csv), 0666, error))
        return false;
    bool is_frozen = round->contest->are_rows_frozen;
    if (is_frozen)
        print_note("These standings are frozen. Thaw them, or add --unfrozen, for the true ones.");
    if (invocation->json)
        json_object_update_new(
            invocation->json, json_pack("{so sb}", "output", json_text(path), "frozen", is_frozen));
    else
        print_result("Wrote %u team%s to %s.", placings->len, text_plural(placings->len), path);
    return true;
}

const Command export_command = {
    .name = "export",
    .usage = "DIR…",
    .about = "Writes a contest's standings to a file, with or without a running broker. Several\n"
             "contests are summed into one table. Frozen results stay hidden until the thaw.",
    .example = "agon export my-contest --format csv --output results.csv",
    .options = (const Option[]){{"format", "FORMAT", "csv"},
                                {"output", "PATH", "The file to write"},
                                {"unfrozen", NULL, "With the results that the freeze hides"},
                                {"group", "NAME", "Only the teams of this group"},
                                {"history", "FILE", "With the runs of a CSV or an ICPC event feed"},
                                {0}},
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
    .has_json = true,
    .run = run_export,
};

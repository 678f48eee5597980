/* Standings from a contest's files, printed or exported. */
#include "broker/commands/commands.h"
#include "broker/export/formats.h"
#include "broker/export/own_files.h"
#include "broker/history/round.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"
#include "shared/base/text.h"
#include "shared/wire/board_report.h"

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

typedef enum { TAKES_ANY_ROWS, TAKES_A_STORE, TAKES_A_WHOLE_STORE } FormatNeed;

typedef struct {
    FormatWriter *write;
    FormatNeed need;
    int mode;
} ExportFormat;

static const char *const format_names[] = {"csv",        "tsv",     "html",   "feed",
                                           "scoreboard", "sources", "archive"};
static const ExportFormat formats[G_N_ELEMENTS(format_names)] = {
    {standings_csv_write, TAKES_ANY_ROWS, 0666},
    {results_tsv_write, TAKES_ANY_ROWS, 0666},
    {report_write, TAKES_ANY_ROWS, 0666},
    {icpc_feed_write, TAKES_A_WHOLE_STORE, 0666},
    {icpc_scoreboard_write, TAKES_A_WHOLE_STORE, 0666},
    {appeals_write, TAKES_A_STORE, 0600},
    {contest_archive_write, TAKES_A_WHOLE_STORE, 0600},
};

/* Without --format, the output's ending tells it. */
static const char *format_for_path(const char *path)
{
    static const char *const endings[][2] = {{".csv", "csv"},
                                             {".tsv", "tsv"},
                                             {".html", "html"},
                                             {".ndjson", "feed"},
                                             {".json", "scoreboard"}};
    g_autofree char *name = g_ascii_strdown(path, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(name, endings[i][0]))
            return endings[i][1];
    return "";
}

static bool check_need(const Invocation *invocation, int format, const GArray *sources,
                       GError **error)
{
    bool is_one_store = sources->len == 1 && !g_array_index(sources, RoundSource, 0).history;
    if (formats[format].need != TAKES_ANY_ROWS && !is_one_store)
        return error_set(error, ERROR_INPUT,
                         "--format %s is for one contest's store; a sum of rounds or a --history "
                         "can be written as csv, tsv or html",
                         format_names[format]);
    if (formats[format].need == TAKES_A_WHOLE_STORE && invocation_has(invocation, "group"))
        return error_set(error, ERROR_INPUT, "--format %s has every team; leave out --group",
                         format_names[format]);
    return true;
}

static const ExportFormat *find_format(const Invocation *invocation, const GArray *sources,
                                       GError **error)
{
    const char *path = invocation_option(invocation, "output");
    const char *name = invocation_option(invocation, "format");
    if (text_is_empty(path)) {
        error_set(error, ERROR_INPUT, "add --output PATH, the file to write");
        return NULL;
    }
    int format =
        text_index_of(name ? name : format_for_path(path), format_names, G_N_ELEMENTS(formats));
    if (format >= 0)
        return check_need(invocation, format, sources, error) ? &formats[format] : NULL;
    g_autofree char *choices = text_list_choices(format_names, G_N_ELEMENTS(formats));
    error_set(error, ERROR_INPUT, "--format must be %s", choices);
    return NULL;
}

static bool check_output(const char *path, const GArray *sources, GError **error)
{
    g_autofree char *place = path_resolve(path);
    for (guint i = 0; i < sources->len; i++) {
        RoundSource source = g_array_index(sources, RoundSource, i);
        g_autofree char *history = source.history ? path_resolve(source.history) : NULL;
        if (g_strcmp0(history, place) == 0)
            return error_set(error, ERROR_INPUT, "%s is the history; name another file to write",
                             path);
        if (!own_files_check_output(source.folder, path, error))
            return false;
    }
    return true;
}

static void report_export(Invocation *invocation, const Results *results, const char *path)
{
    bool is_frozen = results->contest->are_rows_frozen;
    guint count = results->placings->len;
    if (is_frozen)
        print_note("These standings are frozen. Thaw them, or add --unfrozen, for the true ones.");
    if (invocation->json)
        json_object_update_new(
            invocation->json, json_pack("{so sb}", "output", json_text(path), "frozen", is_frozen));
    else
        print_result("Wrote %u team%s to %s.", count, text_plural(count), path);
}

static bool run_export(Invocation *invocation, GError **error)
{
    const char *path = invocation_option(invocation, "output");
    const char *group = invocation_option(invocation, "group");
    StandingsView view = invocation_has(invocation, "unfrozen") ? STANDINGS_TRUE : STANDINGS_PUBLIC;
    g_autoptr(GArray) sources = find_sources(invocation, error);
    const ExportFormat *format = sources ? find_format(invocation, sources, error) : NULL;
    if (!format || !check_output(path, sources, error))
        return false;
    g_autoptr(Results) results = results_load(sources, view, error);
    if (!results || (group && !board_keep_group(results->placings, group, error)))
        return false;
    g_autoptr(Output) output = output_open(path, format->mode, error);
    if (!output || !format->write(results, output, error) ||
        !output_commit(output, OUTPUT_DURABLE, error))
        return false;
    report_export(invocation, results, path);
    return true;
}

const Command export_command = {
    .name = "export",
    .usage = "DIR…",
    .about = "Writes a contest's results to a file, with or without a running broker. Frozen\n"
             "results stay hidden until the thaw. Several contests are summed into one table.\n\n"
             "  csv         The standings, for a spreadsheet\n"
             "  tsv         The ICPC's results.tsv\n"
             "  html        A page with the standings and charts\n"
             "  feed        The ICPC's event feed\n"
             "  scoreboard  The ICPC's scoreboard.json\n"
             "  sources     Each team's sources with a report on their tests, as .zip or .tar.gz\n"
             "  archive     The whole contest without its passwords, likewise",
    .example = "agon export my-contest --format html --output results.html",
    .options = (const Option[]){{"format", "FORMAT", "One of the above"},
                                {"output", "PATH", "The file to write"},
                                {"unfrozen", NULL, "With what only the jury may see so far"},
                                {"group", "NAME", "Only the teams of this group"},
                                {"history", "FILE", "With the runs of a CSV or an ICPC event feed"},
                                {0}},
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
    .has_json = true,
    .run = run_export,
};

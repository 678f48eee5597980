/* The ICPC's results.tsv, version 1. It has no quoting, and no column for points. */
#include "broker/export/formats.h"
#include "shared/base/text.h"

#include <inttypes.h>
#include <string.h>

static void write_text(FILE *stream, const char *text)
{
    g_autofree char *line = text_defuse(text, -1, TEXT_ONE_LINE);
    /* A spreadsheet would run it, or take a quote for the start of a cell of many lines. */
    fprintf(stream, "%s%s", strspn(line, "=+-@\"") ? "'" : "", line);
}

static const char *award_of(const Placing *placing)
{
    static const char *const awards[MEDAL_COUNT] = {[MEDAL_NONE] = "Ranked",
                                                    [MEDAL_GOLD] = "Gold Medal",
                                                    [MEDAL_SILVER] = "Silver Medal",
                                                    [MEDAL_BRONZE] = "Bronze Medal"};
    return placing->rank ? awards[placing->medal] : "Honorable";
}

bool results_tsv_write(const Results *results, Output *output, GError **error)
{
    fputs("results\t1\n", output->stream);
    for (guint i = 0; i < results->placings->len; i++) {
        const Placing *placing = &g_array_index(results->placings, Placing, i);
        const Wire__Row *row = placing->item;
        if (row->is_disqualified)
            continue;
        write_text(output->stream, row->team);
        fprintf(output->stream, "\t%.0u\t%s\t%u\t%" PRId64 "\t%" PRId64 "\t", placing->rank,
                award_of(placing), row->solved, row->penalty_min, results_last_minute(row));
        write_text(output->stream, placing->is_group_winner ? row->group : "");
        fputc('\n', output->stream);
    }
    return true;
}

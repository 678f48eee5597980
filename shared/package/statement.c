#include "shared/package/statement.h"

#include "shared/base/text.h"

#include <string.h>

typedef struct {
    const char *extension;
    bool is_shown;
    StatementFormat format;
    const char *title_pattern; /* The first group is the title. */
} StatementKind;

/* The best first. */
static const StatementKind kinds[] = {
    {"md", true, STATEMENT_MARKDOWN, "\\A\\s*# +(.*\\S)"},
    {"txt", true, STATEMENT_TEXT, NULL},
    {"tex", true, STATEMENT_TEXT,
     "(?|\\A(?s:.*?)%%\\s*plainproblemname: *(.*\\S)|"
     "(?m)^[^%\\n]*\\\\problemname\\s*\\{((?:[^{}\\n]|\\{[^{}\\n]*\\})+)\\})"},
    {"html", false, STATEMENT_TEXT, NULL},
    {"pdf", false, STATEMENT_TEXT, NULL},
};

static const char *const folders[] = {"statement", "problem_statement", ""};

typedef struct {
    char *name;
    const StatementKind *kind;
    bool is_english;
} Candidate;

/* By a name such as problem.sv.tex; one without a language counts as English. */
static const StatementKind *kind_of(const char *name, bool *out_is_english)
{
    static const char *const stems[] = {"problem", "statement"};
    g_auto(GStrv) parts = g_strsplit(name_base(name), ".", -1);
    guint count = g_strv_length(parts);
    if (count < 2 || count > 3 || text_index_of(parts[0], stems, G_N_ELEMENTS(stems)) < 0)
        return NULL;
    *out_is_english =
        count == 2 || strcmp(parts[1], "en") == 0 || g_str_has_prefix(parts[1], "en-");
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_ascii_strcasecmp(parts[count - 1], kinds[i].extension) == 0)
            return &kinds[i];
    return NULL;
}

static void consider(Candidate *best, const char *name)
{
    bool is_english = false;
    const StatementKind *kind = kind_of(name, &is_english);
    if (!kind)
        return;
    int lead = best->kind ? kind->is_shown - best->kind->is_shown : 1;
    if (lead == 0)
        lead = is_english != best->is_english ? is_english - best->is_english : kind < best->kind;
    if (lead > 0) {
        g_free(best->name);
        *best = (Candidate){g_strdup(name), kind, is_english};
    }
}

static char *find_title(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

char *statement_read(Reader *reader)
{
    Candidate best = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_auto(GStrv) names = reader_list(reader, folders[i]);
        for (size_t j = 0; names[j]; j++)
            consider(&best, names[j]);
    }
    g_autofree char *name = best.name;
    if (!best.kind || !best.kind->is_shown) {
        reader_warn(reader, name ? name : "", "%s; hand it out on paper, or add a statement.md",
                    name ? "consoles cannot show a statement of this kind"
                         : "there is no statement");
        return NULL;
    }
    g_autofree char *text = reader_text(reader, name);
    if (text)
        booklet_set_statement(&reader->problem->booklet, "", text, best.kind->format);
    return text && best.kind->title_pattern ? find_title(text, best.kind->title_pattern) : NULL;
}

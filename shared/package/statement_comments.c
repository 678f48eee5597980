/* Patterns here are G_REGEX_RAW, or each search would check all of the text for UTF-8 again. */
#include "shared/package/statement_comments.h"

#include <glib.h>
#include <md4c.h>
#include <stdint.h>
#include <string.h>

#define HTML_OPENING "<!--"

/* What Markdown makes of a byte. Markup and link definitions stay BYTE_UNSHOWN. */
typedef enum { BYTE_UNSHOWN, BYTE_TEXT, BYTE_CODE, BYTE_HTML, BYTE_DEFINITION } ByteKind;

typedef struct {
    const char *text;
    size_t length;
    guint8 *kinds; /* ByteKind */
} Parse;

static int note_text(MD_TEXTTYPE type, const char *piece, MD_SIZE size_bytes, void *data)
{
    const Parse *parse = data;
    /* Line breaks and indents come from md4c's own memory. */
    size_t offset = (uintptr_t)piece - (uintptr_t)parse->text;
    ByteKind kind = type == MD_TEXT_CODE ? BYTE_CODE : BYTE_TEXT;
    if (offset < parse->length)
        memset(parse->kinds + offset, type == MD_TEXT_HTML ? BYTE_HTML : (int)kind, size_bytes);
    return 0;
}

static int pass_block(MD_BLOCKTYPE type, void *detail, void *data)
{
    return 0;
}

static int pass_span(MD_SPANTYPE type, void *detail, void *data)
{
    return 0;
}

/* The ByteKind of each byte. Caller frees. */
static guint8 *classify(const char *markdown, unsigned flags)
{
    const MD_PARSER parser = {
        .flags = flags | MD_FLAG_TABLES | MD_FLAG_LATEXMATHSPANS,
        .enter_block = pass_block,
        .leave_block = pass_block,
        .enter_span = pass_span,
        .leave_span = pass_span,
        .text = note_text,
    };
    size_t length = strlen(markdown);
    Parse parse = {markdown, length, g_new0(guint8, length + 1)};
    md_parse(markdown, (MD_SIZE)length, &parser, &parse);
    return parse.kinds;
}

/* `kinds` is NULL for HTML. In Markdown an opening that is never closed may be plain text. */
static char *remove_html_comments(const char *text, const guint8 *kinds, bool *out_is_cut)
{
    GString *shown = g_string_new(NULL);
    const char *copied = text;
    bool has_closing = true;
    for (const char *at = text; (at = strchr(at, '<')); at++) {
        ByteKind kind = kinds ? kinds[at - text] : BYTE_HTML;
        bool is_escaped = kind == BYTE_TEXT && at > text && at[-1] == '\\';
        if (strncmp(at, HTML_OPENING, strlen(HTML_OPENING)) != 0 || kind == BYTE_CODE || is_escaped)
            continue;
        /* As in browsers, <!--> is a whole comment. */
        const char *closing = has_closing ? strstr(at + strlen("<!"), "-->") : NULL;
        has_closing = closing != NULL;
        if (!closing && kind != BYTE_HTML)
            continue;
        g_string_append_len(shown, copied, at - copied);
        if (!closing) {
            *out_is_cut = true;
            return g_string_free(shown, false);
        }
        copied = closing + strlen("-->");
        at = copied - 1;
    }
    return g_string_free(g_string_append(shown, copied), false);
}

char *statement_comments_remove_html(const char *text, bool *out_is_cut)
{
    return remove_html_comments(text, NULL, out_is_cut);
}

#define LABEL "\\[((?:[^\\[\\]\\\\]++|\\\\.)*+)\\]"
#define GAP "[ \\t]*+(?:\\r?\\n[ \\t>]*+)?"
#define TITLE                                                  \
    "(?:\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'|" \
    "\\((?:[^()\\\\]++|\\\\.|\\([^()]*+\\))*+\\))"
#define LINE_END "[ \\t]*+(?=\\r?$)"

/* A definition that leads to # or <> is meant as a comment, even where a slip makes it text. */
enum { GROUP_LABEL = 1, GROUP_COMMENT };
static const char definition_pattern[] =
    "^[-+*>.)\\d \\t]*+\\K" LABEL ":" GAP "(?:"
    "(#|<>)(?:" GAP TITLE LINE_END "|[ \\t]*+[(\"'][^\\r\\n]*+|" LINE_END ")|"
    "(?:<[^<>\\n]*+>|[^ \\t\\r\\n]++)(?:" GAP TITLE ")?" LINE_END ")";

typedef struct {
    int start;
    int end;
    char *label; /* NULL for a comment. */
} Definition;

static void definition_clear(void *definition)
{
    g_free(((Definition *)definition)->label);
}

/* Labels are equal whatever their letter case and white space. Caller frees. */
static char *label_of(const GMatchInfo *match)
{
    g_autofree char *written = g_match_info_fetch(match, GROUP_LABEL);
    char *label = g_utf8_casefold(written, -1);
    char *end = label;
    for (const char *at = label; *at; at++)
        if (!g_ascii_isspace(*at))
            *end++ = *at;
    *end = '\0';
    return label;
}

/* Also marks their bytes. */
static GArray *find_definitions(const char *text, guint8 *kinds)
{
    GArray *definitions = g_array_new(false, false, sizeof(Definition));
    g_array_set_clear_func(definitions, definition_clear);
    g_autoptr(GRegex) regex =
        g_regex_new(definition_pattern,
                    G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_DOTALL | G_REGEX_NEWLINE_LF, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        Definition found = {0};
        int comment_start = -1;
        g_match_info_fetch_pos(match, 0, &found.start, &found.end);
        g_match_info_fetch_pos(match, GROUP_COMMENT, &comment_start, NULL);
        int label_end = 0;
        g_match_info_fetch_pos(match, GROUP_LABEL, NULL, &label_end);
        ByteKind colon = kinds[label_end + 1];
        if (colon == BYTE_CODE || (comment_start < 0 && colon != BYTE_UNSHOWN))
            continue;
        found.label = comment_start < 0 ? label_of(match) : NULL;
        memset(kinds + found.start, BYTE_DEFINITION, found.end - found.start);
        g_array_append_val(definitions, found);
    }
    return definitions;
}

/* The brackets of a link are markup, while those around other text are shown. */
static GHashTable *find_used_labels(const char *text, const guint8 *kinds)
{
    GHashTable *labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) regex = g_regex_new("(?<!\\\\)" LABEL, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start = 0;
        g_match_info_fetch_pos(match, 0, &start, NULL);
        if (kinds[start] == BYTE_UNSHOWN)
            g_hash_table_add(labels, label_of(match));
    }
    return labels;
}

static char *remove_unused_definitions(const char *text)
{
    /* Consoles read no HTML. */
    g_autofree guint8 *kinds = classify(text, MD_FLAG_NOHTML);
    g_autoptr(GArray) definitions = find_definitions(text, kinds);
    g_autoptr(GHashTable) used = find_used_labels(text, kinds);
    GString *shown = g_string_new(NULL);
    int copied = 0;
    for (guint i = 0; i < definitions->len; i++) {
        const Definition *definition = &g_array_index(definitions, Definition, i);
        /* Only the first definition of a label counts. */
        if (definition->label && g_hash_table_remove(used, definition->label))
            continue;
        g_string_append_len(shown, text + copied, definition->start - copied);
        copied = definition->end;
    }
    return g_string_free(g_string_append(shown, text + copied), false);
}

char *statement_comments_remove_markdown(const char *text, bool *out_is_cut)
{
    g_autofree guint8 *kinds = classify(text, 0);
    g_autofree char *without_html = remove_html_comments(text, kinds, out_is_cut);
    return remove_unused_definitions(without_html);
}

/* One piece of LaTeX that bears on comments. What is verbatim, an escaped sign and a definition
 * such as \let\ifdraft\iffalse are pieces only so that nothing is found inside them. */
static const char latex_piece_pattern[] =
    "%[^\\n]*+|"
    "\\\\begin\\s*+\\{(comment|verbatim\\*?|lstlisting|minted)\\}"
    "(?:[^\\\\]++|\\\\(?!end\\s*+\\{\\1\\}))*+(\\\\end\\s*+\\{\\1\\})?|"
    "\\\\verb\\*?([^A-Za-z\\s])(?:(?!\\3)[^\\n])*+\\3?|\\\\(?:url|href)\\{[^{}\\n]*+\\}|"
    "\\\\let\\s*+\\\\\\w++[\\s=]*+\\\\\\w++|\\\\newif\\s*+\\\\\\w++|"
    "\\\\(?:if(?!f\\b)[A-Za-z]*+(?!\\{)|iffalse|else|fi)(?![A-Za-z])|\\\\.";
enum { GROUP_ENVIRONMENT = 1, GROUP_ENVIRONMENT_END };

typedef enum { PERCENT_REMOVED, PERCENT_KEPT } PercentComments;

typedef struct {
    unsigned hiding_depth; /* How deep the \iffalse is that hides the text; else 0. */
    GArray *is_false; /* bool for each open one: it is an \iffalse, whose \fi is removed too. */
} Conditionals;

/* Whether the piece belongs to an \iffalse. */
static bool follow_conditionals(Conditionals *open, const char *piece)
{
    bool was_hiding = open->hiding_depth;
    if (g_str_has_prefix(piece, "\\if")) {
        bool is_false = strcmp(piece, "\\iffalse") == 0;
        g_array_append_val(open->is_false, is_false);
        if (is_false && !was_hiding)
            open->hiding_depth = open->is_false->len;
        return open->hiding_depth;
    }
    guint depth = open->is_false->len;
    bool is_end = strcmp(piece, "\\fi") == 0;
    if (!depth || !(is_end || strcmp(piece, "\\else") == 0))
        return was_hiding;
    bool is_false = g_array_index(open->is_false, bool, depth - 1);
    if (open->hiding_depth == depth)
        open->hiding_depth = 0;
    if (is_end)
        g_array_set_size(open->is_false, depth - 1);
    return was_hiding || is_false;
}

static char *remove_latex_comments(const char *text, PercentComments percent, bool *out_is_cut)
{
    g_autoptr(GRegex) regex = g_regex_new(latex_piece_pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GArray) is_false = g_array_new(false, false, sizeof(bool));
    Conditionals open = {.is_false = is_false};
    GString *shown = g_string_new(NULL);
    int copied = 0;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start = 0;
        g_match_info_fetch_pos(match, 0, &start, NULL);
        if (!open.hiding_depth)
            g_string_append_len(shown, text + copied, start - copied);
        g_match_info_fetch_pos(match, 0, NULL, &copied);
        g_autofree char *piece = g_match_info_fetch(match, 0);
        g_autofree char *environment = g_match_info_fetch(match, GROUP_ENVIRONMENT);
        bool is_comment = g_strcmp0(environment, "comment") == 0;
        *out_is_cut |= is_comment && g_match_info_get_match_count(match) <= GROUP_ENVIRONMENT_END;
        if (!follow_conditionals(&open, piece) && !is_comment &&
            (*piece != '%' || percent == PERCENT_KEPT))
            g_string_append(shown, piece);
    }
    *out_is_cut |= open.hiding_depth > 0;
    return g_string_free(g_string_append(shown, open.hiding_depth ? "" : text + copied), false);
}

char *statement_comments_remove_latex(const char *text, bool *out_is_cut)
{
    return remove_latex_comments(text, PERCENT_REMOVED, out_is_cut);
}

char *statement_comments_remove_latex_blocks(const char *text, bool *out_is_cut)
{
    return remove_latex_comments(text, PERCENT_KEPT, out_is_cut);
}

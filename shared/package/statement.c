#include "shared/package/statement.h"

#include "shared/base/text.h"
#include "shared/package/attachments.h"
#include "shared/package/statement_comments.h"
#include "shared/problem/pending_steps.h"

#include <string.h>

typedef struct {
    const char *extensions;
    bool is_converted;
    bool is_attached; /* It is unreadable until it is converted. */
    Markup markup;
    StatementFormat format;
    const char *title_pattern; /* The first group is the title. */
    CommentRemover *remove_comments;
} StatementKind;

#define DRAWING "\\begin{tikzpicture}"
#define NO_DRAWING "\\emph{(A drawing that a terminal cannot show)} "

/* The best first. */
static const StatementKind kinds[] = {
    {"md", .format = STATEMENT_MARKDOWN, .title_pattern = "\\A\\s*# +(.*\\S)",
     .remove_comments = statement_comments_remove_markdown},
    {"txt", .format = STATEMENT_TEXT},
    {"tex", .is_converted = true, .markup = MARKUP_LATEX,
     .title_pattern = "(?|\\A(?s:.*?)%%\\s*plainproblemname: *(.*\\S)|"
                      "(?m)^[^%\\n]*\\\\problemname\\s*\\{(?!\\\\problemyamlname)((?:[^{}\\n]|\\{[^"
                      "{}\\n]*\\})+)\\})",
     .remove_comments = statement_comments_remove_latex},
    {"html?", .is_converted = true, .is_attached = true, .markup = MARKUP_HTML,
     .remove_comments = statement_comments_remove_html},
    {"pdf", .is_converted = true, .is_attached = true, .markup = MARKUP_PDF},
};

static const StatementKind *kind_of(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *pattern = g_strdup_printf("\\.%s$", kinds[i].extensions);
        if (g_regex_match_simple(pattern, name, G_REGEX_RAW | G_REGEX_CASELESS, 0))
            return &kinds[i];
    }
    return NULL;
}

static bool is_pdf(const StatementKind *kind)
{
    return kind->is_converted && kind->markup == MARKUP_PDF;
}

static char *find_group(const char *text, const char *pattern, GRegexCompileFlags flags)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, flags, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static char *without_hidden(const Reader *reader, const StatementFile *file, const char *text)
{
    const StatementKind *kind = kind_of(file->name);
    if (!kind->remove_comments)
        return g_strdup(text);
    bool is_cut = false;
    g_autofree char *shown = kind->remove_comments(text, &is_cut);
    if (is_cut)
        reader_warn(reader, file->name,
                    "a comment is never closed, so teams see nothing after its start; close it");
    g_autoptr(GRegex) sample_mark =
        g_regex_new("\\{\\{(nextsample|remainingsamples)\\}\\}", G_REGEX_RAW, 0, NULL);
    return kind->is_converted ? g_steal_pointer(&shown)
                              : g_regex_replace_literal(sample_mark, shown, -1, 0, "", 0, NULL);
}

/* Files of several languages may be called the same. Caller frees. */
static char *attached_name(const StatementFile *file)
{
    return g_strconcat("problem", *file->language ? "." : "", file->language,
                       strrchr(file->name, '.'), NULL);
}

static void attach_original(Reader *reader, const StatementFile *file)
{
    g_autofree char *name = attached_name(file);
    attachments_add(reader, file->name, name);
}

/* The text is UTF-8 by now, and a byte-order mark wins over the encoding that a page names. */
static void attach_without_comments(Reader *reader, const StatementFile *file, const char *shown)
{
    g_autofree char *name = attached_name(file);
    g_autofree char *page = g_strconcat(g_str_is_ascii(shown) ? "" : "\ufeff", shown, NULL);
    Asset *asset = reader_made_asset(reader, name, page);
    if (asset)
        g_ptr_array_add(reader->problem->booklet.attachments, asset);
}

/* Converters take UTF-8 alone. pandoc does not know Polygon's three dollars around a formula, and
 * leaves out a drawing without a word. It also ends an \iffalse at the \fi of an inner one. */
static Asset *source_of(const Reader *reader, const StatementFile *file, const char *text,
                        Markup markup, const char *as)
{
    if (markup == MARKUP_PDF)
        return reader_asset(reader, file->name, as);
    bool is_html = markup == MARKUP_HTML;
    bool is_cut = false;
    g_autofree char *shown = (is_html ? statement_comments_remove_html
                                      : statement_comments_remove_latex_blocks)(text, &is_cut);
    g_auto(GStrv) parts = g_strsplit(shown, is_html ? "$$$" : DRAWING, -1);
    g_autofree char *source = g_strjoinv(is_html ? "$" : NO_DRAWING DRAWING, parts);
    return !file->encoding && strcmp(source, text) == 0 ? reader_asset(reader, file->name, as)
                                                        : reader_made_asset(reader, as, source);
}

static Program *add_conversion(Reader *reader, const StatementFile *file, const char *text,
                               Markup markup)
{
    Pending *pending = reader->problem->pending;
    g_autofree char *shown = g_utf8_make_valid(file->name, -1);
    Program *sources = pending_keep(pending, program_new(shown));
    PendingStep *step = pending_add(pending, PENDING_STATEMENT, sources);
    step->file = g_strdup(name_base(shown));
    step->language = g_strdup(file->language);
    step->markup = markup;
    Asset *source = source_of(reader, file, text, markup, step->file);
    if (source)
        g_ptr_array_add(sources->files, source);
    return sources;
}

static void refer_to_file(Reader *reader, const StatementFile *file)
{
    g_autofree char *name = attached_name(file);
    g_autofree char *note = g_strdup_printf("The statement is in the attached file %s.\n", name);
    booklet_set_statement(&reader->problem->booklet, file->language, note, STATEMENT_TEXT);
}

/* Gives its title, or NULL. */
static char *add_statement(Reader *reader, const StatementFile *file)
{
    const StatementKind *kind = kind_of(file->name);
    g_autofree char *text =
        is_pdf(kind) ? NULL : reader_text_in(reader, file->name, file->encoding);
    if (!text && !is_pdf(kind))
        return NULL;
    Program *sources = kind->is_converted ? add_conversion(reader, file, text, kind->markup) : NULL;
    g_autofree char *shown = text ? without_hidden(reader, file, text) : NULL;
    if (kind->is_attached && g_strcmp0(shown, text) != 0)
        attach_without_comments(reader, file, shown);
    else if (kind->is_attached)
        attach_original(reader, file);
    if (kind->is_attached)
        refer_to_file(reader, file);
    else
        booklet_set_statement(&reader->problem->booklet, file->language, shown, kind->format);
    if (shown)
        attachments_add_used(reader, file->name, shown, sources);
    /* LaTeX may have the plain title in a comment. */
    return kind->title_pattern
               ? find_group(kind->is_converted ? text : shown, kind->title_pattern, 0)
               : NULL;
}

/* One without a language counts as English. */
static const char *language_of(const StatementFile *file)
{
    return *file->language ? file->language : "en";
}

static int compare_files(const void *first, const void *second)
{
    const StatementFile *a = first;
    const StatementFile *b = second;
    int order = g_str_has_prefix(language_of(b), "en") - g_str_has_prefix(language_of(a), "en");
    order = order ? order : strcmp(language_of(a), language_of(b));
    return order ? order : (int)(kind_of(a->name) - kind_of(b->name));
}

/* Juries link the PDF to where it is built. The link is not followed, but no verdict needs it. */
static bool is_within_reach(const Reader *reader, const char *name)
{
    const StatementKind *kind = kind_of(name);
    if (!kind || !is_pdf(kind) || !reader_leads_outside(reader, name))
        return attachments_is_there(reader, name);
    reader_warn(reader, name,
                "this link points outside the package, so teams will not get the file; put a copy "
                "in its place");
    return false;
}

char *statement_read_files(Reader *reader, const StatementFile *files, size_t count)
{
    g_autoptr(GArray) known = g_array_new(false, false, sizeof(StatementFile));
    for (size_t i = 0; i < count; i++) {
        if (!is_within_reach(reader, files[i].name))
            continue;
        if (kind_of(files[i].name))
            g_array_append_val(known, files[i]);
        else
            attachments_add(reader, files[i].name, name_base(files[i].name));
    }
    g_array_sort(known, compare_files);
    char *title = NULL;
    for (guint i = 0; i < known->len; i++) {
        const StatementFile *file = &g_array_index(known, StatementFile, i);
        bool is_best = i == 0 || strcmp(language_of(file), language_of(file - 1)) != 0;
        g_autofree char *own_title = is_best ? add_statement(reader, file) : NULL;
        if (i == 0)
            title = g_steal_pointer(&own_title);
        if (is_pdf(kind_of(file->name)))
            attach_original(reader, file);
    }
    if (known->len == 0)
        reader_warn(reader, "",
                    "there is no statement%s; hand it out on paper, or add a statement.md",
                    count ? " that consoles can show" : "");
    return title;
}

/* Of a name such as problem.sv.tex; NULL if it is no statement's. A word that only looks like a
 * language, as in problem.sol.pdf, may be a secret's. */
static char *language_in_name(const char *name)
{
    static const char pattern[] =
        "^(?:problem|statement)\\.(?|(?!(?:in|out|ans|sol|key|tut|old|bak)\\.)"
        "([a-z]{2,3}(?:-[a-z0-9]{2,8})?)\\.|())[a-z]+$";
    return kind_of(name) ? find_group(name_base(name), pattern, G_REGEX_RAW | G_REGEX_CASELESS)
                         : NULL;
}

char *statement_read(Reader *reader)
{
    static const char *const folders[] = {"statement", "problem_statement", ""};
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(StatementFile));
    g_autoptr(GStringChunk) texts = g_string_chunk_new(256);
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_auto(GStrv) names = reader_list(reader, folders[i]);
        for (size_t j = 0; names[j]; j++) {
            g_autofree char *language = language_in_name(names[j]);
            if (!language)
                continue;
            StatementFile file = {g_string_chunk_insert(texts, names[j]),
                                  g_string_chunk_insert(texts, language), NULL};
            g_array_append_val(files, file);
        }
    }
    char *title = statement_read_files(reader, (const StatementFile *)files->data, files->len);
    attachments_add_folder(reader);
    return title;
}

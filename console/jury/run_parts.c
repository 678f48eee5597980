#include "console/jury/run_parts.h"

#include "console/ui/panes/excerpt.h"
#include "console/ui/panes/run_detail.h"
#include "console/ui/panes/source_diff.h"

#include <string.h>

#define TEXT_COLUMNS 100

static void part_free(void *data)
{
    RunPart *part = data;
    g_free(part->asset.name);
    g_free(part->asset.digest);
    g_bytes_unref(part->content);
    g_free(part);
}

static RunPart *add_part(GPtrArray *parts, const char *name, const char *digest, int64_t size_bytes)
{
    RunPart *part = g_new0(RunPart, 1);
    part->asset.name = g_strdup(name);
    part->asset.digest = g_strdup(digest);
    part->asset.size_bytes = size_bytes;
    g_ptr_array_add(parts, part);
    return part;
}

static void add_bytes(GPtrArray *parts, const char *name, const void *data, size_t size_bytes)
{
    add_part(parts, name, digest_of(size_bytes ? data : "", size_bytes).hex, (int64_t)size_bytes)
        ->content = g_bytes_new(data, size_bytes);
}

static void add_text(GPtrArray *parts, const char *name, const char *text)
{
    if (*text)
        add_bytes(parts, name, text, strlen(text));
}

static void add_page(GPtrArray *parts, const char *name, const Wire__RunDetail *detail,
                     void (*write)(Page *page, const Wire__RunDetail *detail))
{
    g_autoptr(Page) page = page_new(TEXT_COLUMNS);
    write(page, detail);
    g_autofree char *text = page_text(page);
    g_autofree char *ended = g_strconcat(g_strchomp(text), "\n", NULL);
    add_text(parts, name, ended);
}

/* The name says so if only an excerpt is to be had. */
static void add_stream(GPtrArray *parts, uint32_t test, const char *ending,
                       const Wire__Excerpt *excerpt, const char *digest)
{
    bool is_whole = excerpt_is_whole(excerpt);
    g_autofree char *name =
        g_strdup_printf("test-%u%s.%s", test + 1, is_whole || *digest ? "" : "-excerpt", ending);
    if (excerpt && !is_whole && *digest)
        add_part(parts, name, digest, excerpt->size_bytes);
    else if (excerpt)
        add_bytes(parts, name, excerpt->head.data, excerpt->head.len);
}

static void add_failure(GPtrArray *parts, const Wire__TestResult *test)
{
    g_autofree char *name = g_strdup_printf("test-%u.checker", test->test + 1);
    add_stream(parts, test->test, "in", test->input, test->input_digest);
    add_stream(parts, test->test, "ans", test->answer, test->answer_digest);
    add_stream(parts, test->test, "out", test->output, "");
    add_stream(parts, test->test, "err", test->errors, "");
    add_text(parts, name, test->message);
}

GPtrArray *run_parts_new(const Wire__RunDetail *detail, const Wire__RunDetail *previous)
{
    GPtrArray *parts = g_ptr_array_new_with_free_func(part_free);
    for (size_t i = 0; i < detail->n_sources; i++)
        add_bytes(parts, detail->sources[i]->name, detail->sources[i]->content.data,
                  detail->sources[i]->content.len);
    g_autofree char *diff = previous ? source_diff(previous, detail) : NULL;
    add_text(parts, "run.changes", diff ? diff : "");
    add_text(parts, "run.compiler", detail->compiler_output);
    add_page(parts, "run.tests", detail, run_detail_write_tests);
    add_page(parts, "run.history", detail, run_detail_write_history);
    for (size_t i = 0; i < detail->n_tests; i++)
        if (detail->tests[i]->verdict != VERDICT_AC)
            add_failure(parts, detail->tests[i]);
    return parts;
}

Download *run_part_begin(const RunPart *part, const char *folder, GError **error)
{
    g_autoptr(Download) download = download_new(&part->asset, folder, error);
    if (!download || download_is_done(download) || !part->content)
        return g_steal_pointer(&download);
    Wire__Reply whole = {.body_case = WIRE__REPLY__BODY_CHUNK};
    whole.chunk.data = (uint8_t *)g_bytes_get_data(part->content, &whole.chunk.len);
    return download_take(download, &whole, error) ? g_steal_pointer(&download) : NULL;
}

char *run_parts_folder(uint32_t run)
{
    return g_strdup_printf("run-%u", run);
}

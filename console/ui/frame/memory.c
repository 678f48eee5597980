#include "console/ui/frame/memory.h"

#include "console/client/state_dir.h"
#include "shared/contest/account.h"
#include "shared/wire/board.h"

#include <string.h>
#include <sys/stat.h>

#define NOTES "notes"
#define DRAFTS "drafts"
#define READ "read"
#define CONTEST "contest"

void memory_recall_notes(App *app)
{
    g_autofree char *folder = state_dir_path(app->host.state_root, app->me);
    g_autofree char *path = g_build_filename(folder, NOTES, NULL);
    app->notes = g_key_file_new();
    g_key_file_load_from_file(app->notes, path, G_KEY_FILE_NONE, NULL);
    g_auto(GStrv) answers = g_key_file_get_keys(app->notes, READ, NULL, NULL);
    for (size_t i = 0; answers && answers[i]; i++)
        g_hash_table_add(app->read_answers, g_strdup(answers[i]));
}

void memory_recall_draft(const App *app, const char *name, Field *draft)
{
    g_autofree char *text =
        app->notes ? g_key_file_get_string(app->notes, DRAFTS, name, NULL) : NULL;
    field_set(draft, text ? text : "");
}

/* Returns whether that changes it. */
static bool note(GKeyFile *notes, const char *group, const char *key, const char *text)
{
    g_autofree char *before = g_key_file_get_string(notes, group, key, NULL);
    g_key_file_set_string(notes, group, key, text);
    return strcmp(before ? before : "", text) != 0;
}

void memory_keep_notes(App *app)
{
    if (!app->notes)
        return;
    bool has_changed = false;
    GHashTableIter each;
    g_hash_table_iter_init(&each, app->drafts);
    for (void *name, *draft; g_hash_table_iter_next(&each, &name, &draft);)
        has_changed |= note(app->notes, DRAFTS, name, field_text(draft));
    g_hash_table_iter_init(&each, app->read_answers);
    for (void *answer; g_hash_table_iter_next(&each, &answer, NULL);)
        has_changed |= note(app->notes, READ, answer, "yes");
    if (!has_changed)
        return;
    gsize size_bytes = 0;
    char *text = g_key_file_to_data(app->notes, &size_bytes, NULL);
    g_autoptr(GBytes) content = g_bytes_new_take(text, size_bytes);
    g_autofree char *folder = state_dir_path(app->host.state_root, app->me);
    state_dir_write(folder, NOTES, content, NULL);
}

static GBytes *pack_with_rows(const Wire__Update *snapshot, const GArray *standings)
{
    GByteArray *packed = g_bytes_unref_to_array(wire_pack(snapshot));
    for (guint i = 0; i < standings->len; i++) {
        g_autoptr(GBytes) row = board_pack_row(g_array_index(standings, Placing, i).item);
        g_byte_array_append(packed, g_bytes_get_data(row, NULL), (guint)g_bytes_get_size(row));
    }
    return g_byte_array_free_to_bytes(packed);
}

void memory_keep_contest(const App *app, const CurveKey *key)
{
    const Model *model = app->model;
    if (!model->contest || app->me->role != ROLE_TEAM)
        return;
    Wire__Contest contest = *model->contest;
    contest.now_contest_ms = app_contest_ms(app);
    Wire__Update snapshot = WIRE__UPDATE__INIT;
    snapshot.is_snapshot = true;
    snapshot.contest = &contest;
    snapshot.n_runs = model->runs->len;
    snapshot.runs = (Wire__Run **)model->runs->pdata;
    snapshot.n_clarifications = model->clarifications->len;
    snapshot.clarifications = (Wire__Clarification **)model->clarifications->pdata;
    g_autofree char *folder = state_dir_path(app->host.state_root, app->me);
    g_autoptr(GBytes) packed = pack_with_rows(&snapshot, model->standings);
    /* The welcome's list of runs lacks those sent since, which would then seem lost. */
    Wire__Welcome me = *app->me;
    me.runs = NULL;
    if (state_dir_write(folder, CONTEST, packed, NULL))
        state_dir_put(app->host.state_root, key_format(key).hex, &me, NULL);
}

static int64_t age_of_contest_ms(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, CONTEST, NULL);
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    return MAX(g_get_real_time() / US_PER_MS - status.st_mtime * MS_PER_S, 0);
}

int64_t memory_recall_contest(App *app, const CurveKey *key, const Suite *suite)
{
    Wire__Welcome *me =
        state_dir_get(app->host.state_root, key_format(key).hex, &wire__welcome__descriptor);
    g_autofree char *folder = me ? state_dir_path(app->host.state_root, me) : NULL;
    Wire__Update *snapshot = me ? state_dir_get(folder, CONTEST, &wire__update__descriptor) : NULL;
    int64_t age_ms = snapshot && snapshot->contest ? age_of_contest_ms(folder) : -1;
    if (age_ms >= 0) {
        app_admit(app, me, suite);
        model_apply(app->model, snapshot, app->now_mono_ms - age_ms);
    }
    wire_free(snapshot);
    wire_free(me);
    return age_ms;
}

/* The award ceremony. It takes all that it needs at the start, and then leaves the broker. */
#include "console/client/client.h"
#include "console/commands/commands.h"
#include "console/resolver/show.h"
#include "console/ui/terminal.h"
#include "shared/base/error.h"
#include "shared/contest/clock.h"

typedef struct {
    Show *show;
    Terminal *terminal;
    guint timer;
} ResolverScreen;

static gboolean on_timer(void *data);

static void project(void *data)
{
    ResolverScreen *projector = data;
    g_autoptr(Canvas) canvas = terminal_new_canvas(projector->terminal);
    show_paint(projector->show, canvas);
    terminal_show(projector->terminal, canvas);
    g_clear_handle_id(&projector->timer, g_source_remove);
    if (projector->show->is_playing)
        projector->timer = g_timeout_add((guint)show_step_ms(projector->show), on_timer, projector);
}

static gboolean on_timer(void *data)
{
    ResolverScreen *projector = data;
    projector->timer = 0;
    show_advance(projector->show);
    project(projector);
    return G_SOURCE_REMOVE;
}

static void on_press(Press press, void *data)
{
    show_press(((ResolverScreen *)data)->show, press);
    project(data);
}

static void ignore_paste(const char *text, void *data)
{
}

static void on_end(void *data)
{
    ((ResolverScreen *)data)->show->has_quit = true;
}

static bool present(Show *show, GError **error)
{
    ResolverScreen projector = {.show = show};
    TerminalHandlers handlers = {
        .on_press = on_press, .on_paste = ignore_paste, .on_resize = project, .on_end = on_end};
    g_autoptr(Terminal) terminal = projector.terminal = terminal_open(handlers, &projector, error);
    if (!terminal)
        return false;
    project(&projector);
    while (!show->has_quit)
        g_main_context_iteration(NULL, true);
    g_clear_handle_id(&projector.timer, g_source_remove);
    return true;
}

/* A ceremony before then would show the teams what is hidden, or name the wrong winners. */
static bool check_decided(const Model *truth, GError **error)
{
    if (truth->contest->phase < PHASE_ENDED)
        return error_set(error, ERROR_REFUSED, "the ceremony comes after the contest's end");
    uint32_t pending = 0;
    for (guint i = 0; i < truth->standings->len; i++) {
        const Wire__Row *row = g_array_index(truth->standings, Placing, i).item;
        for (size_t j = 0; j < row->n_cells; j++)
            pending += row->cells[j]->pending;
    }
    return pending == 0 ||
           error_set(error, ERROR_REFUSED,
                     "the standings wait for %u verdict%s; let the testers finish, or rule on the "
                     "runs in `agon jury`",
                     pending, text_plural(pending));
}

static Model *take_look(Client *client, LookFlags flags, GError **error)
{
    if (!client_look(client, flags, error))
        return NULL;
    Model *model = client->model;
    client->model = model_new();
    return model;
}

static bool run_resolver(Invocation *invocation, GError **error)
{
    uint32_t rank = 0;
    if (!invocation_count(invocation, "from", 1, UINT32_MAX, &rank, error))
        return false;
    /* So that it takes the jury's saved login, like the jury's other commands. */
    g_autoptr(Client) client = client_open_as_jury(&(Invocation){.name = "jury resolver"}, error);
    g_autoptr(Model) truth =
        client ? take_look(client, LOOK_AT_STANDINGS | LOOK_AT_RUNS, error) : NULL;
    g_autoptr(Model) frozen = truth && check_decided(truth, error)
                                  ? take_look(client, LOOK_AT_STANDINGS | LOOK_AS_PUBLIC, error)
                                  : NULL;
    if (!frozen)
        return false;
    g_clear_pointer(&client, client_free);
    g_autoptr(Show) show = show_new(frozen, truth);
    if (rank)
        ceremony_skip_to(show->ceremony, rank);
    return present(show, error);
}

const Command resolver_command = {
    .name = "resolver",
    .summary = "Hold the award ceremony",
    .about = "Reveals the frozen standings from the bottom up, and stops at each award. Run it as "
             "the jury,\nafter the end and before the thaw. It changes nothing in the contest.",
    .example = "agon resolver --from 20",
    .options =
        (const Option[]){{"from", "RANK", "Begin with the teams below this rank in place"}, {0}},
    .run = run_resolver,
};

#include "tests/support/contest_rig.h"

#include "shared/contest/roster.h"
#include "tests/support/crashes.h"
#include "tests/support/network_rig.h"
#include "tests/support/screen_tmux.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

struct Rig {
    const char *home;
    const char *folder;
    const char *listen;
    GSubprocess *broker;
    GPtrArray *processes;
    GPtrArray *clients;
    GPtrArray *documents;
};

static void release_json(void *json)
{
    json_decref(json);
}

int rig_setup(void **state)
{
    Rig *rig = *state = g_new(Rig, 1);
    const char *home = scratch_folder();
    *rig = (Rig){
        .home = home,
        .folder = scratch_path(home, "contest"),
        .listen = "127.0.0.1:0",
        .processes = g_ptr_array_new_with_free_func(g_object_unref),
        .clients = g_ptr_array_new_with_free_func((GDestroyNotify)client_free),
        .documents = g_ptr_array_new_with_free_func(release_json),
    };
    return sodium_init() < 0 || agon(rig, NULL, "init", rig->folder).status != 0;
}

/* The signal that rig_stop has sent is kept on the process under this key. */
#define SENT_SIGNAL "sent-signal"

static bool has_died_unasked(GSubprocess *process)
{
    int sent_signal = GPOINTER_TO_INT(g_object_get_data(G_OBJECT(process), SENT_SIGNAL));
    if (!g_subprocess_get_if_signaled(process) || g_subprocess_get_term_sig(process) == sent_signal)
        return false;
    fprintf(stderr, "a program has died of SIG%s, which the test did not send by rig_stop\n",
            sigabbrev_np(g_subprocess_get_term_sig(process)));
    return true;
}

int rig_teardown(void **state)
{
    Rig *rig = *state;
    tmux_close_all();
    network_close();
    g_ptr_array_unref(rig->clients);
    /* A clean exit also shows that the sanitizers found nothing. */
    int unclean_count = 0;
    for (guint i = rig->processes->len; i-- > 0;) {
        GSubprocess *process = rig->processes->pdata[i];
        if (g_subprocess_get_identifier(process)) {
            g_subprocess_send_signal(process, SIGCONT);
            unclean_count += rig_stop(process, SIGTERM) > 0;
        }
        unclean_count += has_died_unasked(process);
    }
    unclean_count += (int)crashes_report();
    g_ptr_array_unref(rig->processes);
    g_ptr_array_unref(rig->documents);
    g_free(rig);
    return unclean_count;
}

const char *rig_folder(const Rig *rig)
{
    return rig->folder;
}

const char *rig_write(Rig *rig, const char *name, const char *text)
{
    return scratch_file(rig->folder, name, text);
}

const char *rig_source(Rig *rig, const char *name, const char *text)
{
    return scratch_file(scratch_folder(), name, text);
}

const char *rig_password(Rig *rig, const char *login)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) accounts =
        roster_load(scratch_path(rig->folder, "state/passwords.csv"), "utf-8", findings);
    const Account *account = account_find(accounts, login);
    assert_non_null(account);
    return g_intern_string(account ? account->password : NULL);
}

GStrv rig_environment(Rig *rig, const char *login)
{
    GStrv environment = g_get_environ();
    environment =
        g_environ_setenv(environment, "XDG_CACHE_HOME", scratch_path(rig->home, "cache"), true);
    environment =
        g_environ_setenv(environment, "XDG_CONFIG_HOME", scratch_path(rig->home, "config"), true);
    environment = g_environ_setenv(environment, "AGON_CONNECT",
                                   scratch_path(rig->folder, "state/connect"), true);
    environment = g_environ_setenv(environment, "AGON_LOGIN", login ? login : "", true);
    return g_environ_setenv(environment, "AGON_PASSWORD", login ? rig_password(rig, login) : "",
                            true);
}

static const char *programs_dir = AGON_BIN_DIR;

void rig_use_programs(const char *folder)
{
    programs_dir = folder;
}

static GSubprocess *launch(char *const *environment, const char *const *arguments,
                           GSubprocessFlags flags)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, scratch_path(programs_dir, "agon"));
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(flags);
    g_subprocess_launcher_set_environ(launcher, (char **)environment);
    g_autoptr(GError) error = NULL;
    GSubprocess *process =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)argv, &error);
    assert_no_error(error);
    return process;
}

GSubprocess *rig_launch(Rig *rig, const char *login, const char *const *arguments)
{
    g_auto(GStrv) environment = rig_environment(rig, login);
    GSubprocess *process = launch(environment, arguments, G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_ptr_array_add(rig->processes, process);
    return process;
}

const char *rig_read_line(GSubprocess *process)
{
    g_autoptr(GString) line = g_string_new(NULL);
    GInputStream *output = g_subprocess_get_stdout_pipe(process);
    for (char c; g_input_stream_read(output, &c, 1, NULL, NULL) == 1 && c != '\n';)
        g_string_append_c(line, c);
    return g_intern_string(line->str);
}

GArray *rig_children(GSubprocess *process)
{
    GArray *children = g_array_new(false, false, sizeof(pid_t));
    g_autofree char *threads_path =
        g_strdup_printf("/proc/%s/task", g_subprocess_get_identifier(process));
    g_autoptr(GDir) threads = g_dir_open(threads_path, 0, NULL);
    for (const char *thread; threads && (thread = g_dir_read_name(threads));) {
        g_autofree char *path = g_build_filename(threads_path, thread, "children", NULL);
        g_autofree char *list = NULL;
        g_file_get_contents(path, &list, NULL, NULL);
        char *rest = list;
        for (pid_t pid; rest && (pid = (pid_t)g_ascii_strtoll(rest, &rest, 10)) > 0;)
            g_array_append_val(children, pid);
    }
    return children;
}

void rig_serve(Rig *rig)
{
    rig_serve_with_slots(rig, 0);
}

/* Or each test's tester would keep a core busy with proving a dozen. */
static void narrow_languages(Rig *rig)
{
    g_autofree char *settings = NULL;
    g_file_get_contents(scratch_path(rig->folder, "contest.yaml"), &settings, NULL, NULL);
    g_autofree char *narrowed =
        g_strconcat(settings ? settings : "", "\nlanguages: [c, python3]\n", NULL);
    if (settings && !strstr(settings, "\nlanguages:"))
        rig_write(rig, "contest.yaml", narrowed);
}

void rig_serve_with_slots(Rig *rig, unsigned slot_count)
{
    narrow_languages(rig);
    g_autofree char *slots = g_strdup_printf("--slots=%u", slot_count);
    rig->broker = rig_launch(
        rig, NULL, (const char *[]){"serve", rig->folder, "--listen", rig->listen, slots, NULL});
    const char *line = rig_read_line(rig->broker);
    assert_contains(line, "ready on ");
    rig->listen = g_intern_string(line + strlen("ready on "));
}

GSubprocess *rig_broker(const Rig *rig)
{
    return rig->broker;
}

GSubprocess *rig_add_tester(Rig *rig, const char *login, unsigned slot_count)
{
    g_autofree char *slots = g_strdup_printf("--slots=%u", slot_count);
    return rig_launch(rig, login ? login : "tester1", (const char *[]){"tester", slots, NULL});
}

void rig_start_contest(Rig *rig)
{
    rig_serve(rig);
    rig_add_tester(rig, NULL, 1);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
}

static int exit_status_of(GSubprocess *process)
{
    return g_subprocess_get_if_exited(process) ? g_subprocess_get_exit_status(process) : -1;
}

int rig_stop(GSubprocess *process, int signal)
{
    if (g_subprocess_get_identifier(process))
        g_object_set_data(G_OBJECT(process), SENT_SIGNAL, GINT_TO_POINTER(signal));
    g_subprocess_send_signal(process, signal);
    assert_true(g_subprocess_wait(process, NULL, NULL));
    return exit_status_of(process);
}

Ran rig_agon_in(Rig *rig, char *const *environment, const char *const *arguments)
{
    g_autoptr(GSubprocess) process = launch(
        environment, arguments, G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    assert_true(g_subprocess_communicate_utf8(process, NULL, NULL, &out, &err, NULL));
    Ran ran = {exit_status_of(process), g_intern_string(out), g_intern_string(err),
               json_loads(out, 0, NULL)};
    g_ptr_array_add(rig->documents, ran.json);
    if (has_died_unasked(process))
        fail_msg("agon %s said:\n%s", arguments[0], ran.err);
    /* Under a test's own ASAN_OPTIONS they exit with 1, which could pass for an answer. */
    assert_lacks(ran.err, "Sanitizer");
    assert_lacks(ran.err, "runtime error:");
    return ran;
}

Ran rig_agon(Rig *rig, const char *login, const char *const *arguments)
{
    g_auto(GStrv) environment = rig_environment(rig, login);
    return rig_agon_in(rig, environment, arguments);
}

void check_status(Ran ran, int expected, const char *file, int line)
{
    if (ran.status == expected)
        return;
    fprintf(stderr, "exit status %d, not %d, after:\n%s%s", ran.status, expected, ran.out, ran.err);
    _fail(file, line);
}

const char *rig_judge(Rig *rig, const char *login, const char *source)
{
    Ran ran = agon(rig, login, "submit", rig_source(rig, "a.py", source), "--wait", "--json");
    assert_string_equal(json_at(ran.json, "error"), "absent");
    return json_at(ran.json, "verdict");
}

Client *rig_connect(Rig *rig, const char *login)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Identity) identity = identity_new(scratch_path(rig->folder, "state/connect"), &error);
    assert_no_error(error);
    identity_set_password(identity, login, rig_password(rig, login));
    Client *client = client_open_as(identity, &error);
    assert_no_error(error);
    g_ptr_array_add(rig->clients, client);
    return client;
}

const char *json_at(const json_t *json, const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    for (size_t i = 0; steps[i]; i++)
        json = json_is_array(json) ? json_array_get(json, g_ascii_strtoull(steps[i], NULL, 10))
                                   : json_object_get(json, steps[i]);
    if (!json || json_is_string(json))
        return json ? json_string_value(json) : "absent";
    g_autofree char *text =
        json_dumps(json, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(15));
    return g_intern_string(text);
}

void rig_await_json(Rig *rig, const char *login, const char *path, const char *value,
                    const char *const *arguments)
{
    int64_t end_mono_ms = now_mono_ms() + MS_PER_MIN;
    const char *found = json_at(rig_agon(rig, login, arguments).json, path);
    while (strcmp(found, value) != 0 && now_mono_ms() < end_mono_ms) {
        g_usleep(50 * US_PER_MS);
        found = json_at(rig_agon(rig, login, arguments).json, path);
    }
    assert_string_equal(found, value);
}

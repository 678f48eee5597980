/* Backing up, restoring, printing, calling for help and the list of languages, from a shell. */
#include "console/client/actions.h"
#include "console/client/client.h"
#include "console/client/submission.h"
#include "console/commands/commands.h"
#include "console/commands/reports.h"
#include "console/contestant/sources.h"
#include "console/ui/panes/languages.h"
#include "shared/base/error.h"
#include "shared/base/print.h"

static Submission *read_work(const Invocation *invocation, const Model *model, GError **error)
{
    g_auto(GStrv) paths =
        invocation->arguments[0] ? g_strdupv(invocation->arguments) : sources_in(model, ".");
    if (paths[0])
        return submission_read((const char *const *)paths, error);
    error_set(error, ERROR_INPUT, _("there is no source file in this folder; name the files"));
    return NULL;
}

static bool run_save(Invocation *invocation, GError **error)
{
    g_autoptr(Client) client = client_open_and_look(invocation, LOOK_AT_CONTEST, error);
    g_autoptr(Submission) work = client ? read_work(invocation, client->model, error) : NULL;
    g_autoptr(Wire__Reply) reply =
        work ? link_call(client->link, submission_as_backup(work), error) : NULL;
    if (!reply)
        return false;
    json_t *names = invocation->json ? json_array() : NULL;
    json_object_set_new(invocation->json, "saved", names);
    for (size_t i = 0; i < work->request->submit->n_sources; i++) {
        const char *name = work->request->submit->sources[i]->name;
        if (names)
            json_array_append_new(names, json_text(name));
        else
            print_result(_("Backed up %s"), name);
    }
    return true;
}

const Command save_command = {
    .name = "save",
    .usage = N_("[FILE…]"),
    .summary = N_("Back up your work on the jury's machine, unjudged"),
    .about = N_("Backs up the files on the jury's machine; with none, this folder's sources. They "
                "are not judged.\n`agon restore` brings them back on any machine."),
    .example = "agon save",
    .most_arguments = ANY_NUMBER,
    .has_json = true,
    .run = run_save,
};

static bool restore_file(Client *client, const Wire__ShelvedFile *file, const char *folder,
                         json_t *list, GError **error)
{
    g_autoptr(Download) download =
        download_restore(file, model_contest_ms(client->model, now_mono_ms()), folder, error);
    if (!download || !client_download(client, download, error))
        return false;
    if (list)
        json_array_append_new(list,
                              json_pack("{so so? so}", "path", json_text(download->path), "run",
                                        file->run ? json_integer(file->run) : NULL, "problem",
                                        json_text(file->run ? file->problem : NULL)));
    else
        print_result("%s  (%s)", download->path, words_for_origin(file).text);
    return true;
}

static bool run_restore(Invocation *invocation, GError **error)
{
    g_autoptr(Client) client = client_open_and_look(invocation, LOOK_AT_CONTEST, error);
    g_autoptr(Wire__Reply) reply =
        client ? link_call(client->link, wire_request(client->arena, WIRE__REQUEST__BODY_GET_SHELF),
                           error)
               : NULL;
    if (!reply)
        return false;
    const char *folder = invocation->arguments[0] ? invocation->arguments[0] : ".";
    json_t *list = invocation->json ? json_array() : NULL;
    json_object_set_new(invocation->json, "files", list);
    for (size_t i = 0; i < reply->shelf->n_files; i++)
        if (!restore_file(client, reply->shelf->files[i], folder, list, error))
            return false;
    if (reply->shelf->n_files == 0)
        print_note(_("There is nothing to restore."));
    return true;
}

const Command restore_command = {
    .name = "restore",
    .usage = N_("[DIR]"),
    .summary = N_("Bring back your backed-up and submitted files"),
    .about = N_("Brings your backed-up files into the folder, or the current one, and each file "
                "that you\nhave submitted into runs/ there. Nothing is overwritten."),
    .example = "agon restore",
    .most_arguments = 1,
    .has_json = true,
    .run = run_restore,
};

static bool send_task(Invocation *invocation, const Wire__Request *request, const char *news,
                      GError **error)
{
    g_autoptr(Client) client = client_open(invocation, error);
    g_autoptr(Wire__Reply) reply = client ? link_call(client->link, request, error) : NULL;
    if (reply && invocation->json)
        json_object_set_new(invocation->json, "task", json_integer(reply->task->id));
    else if (reply)
        print_result("%s", news);
    return reply != NULL;
}

static bool run_print(Invocation *invocation, GError **error)
{
    g_autoptr(Submission) file = submission_read((const char *const *)invocation->arguments, error);
    return file &&
           send_task(invocation, submission_as_printout(file),
                     _("It goes to the printer, and somebody will bring it to you."), error);
}

const Command print_command = {
    .name = "print",
    .usage = N_("FILE"),
    .summary = N_("Print a file"),
    .example = "agon print c.cpp",
    .least_arguments = 1,
    .most_arguments = 1,
    .has_json = true,
    .run = run_print,
};

static bool run_call(Invocation *invocation, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *text = g_strjoinv(" ", invocation->arguments);
    return send_task(invocation, action_call_for_help(arena, text),
                     _("Your call is received. Stay in your seat; somebody will come."), error);
}

const Command call_command = {
    .name = "call",
    .usage = N_("[TEXT]"),
    .summary = N_("Call somebody to your seat"),
    .example = "agon call 'The mouse is broken.'",
    .most_arguments = ANY_NUMBER,
    .has_json = true,
    .run = run_call,
};

static json_t *languages_to_json(const Wire__Contest *contest)
{
    json_t *list = json_array();
    for (size_t i = 0; i < contest->n_languages; i++) {
        const Wire__Language *language = contest->languages[i];
        g_autofree char *compile = languages_spell(language->compile, language->n_compile);
        g_autofree char *run = languages_spell(language->run, language->n_run);
        json_array_append_new(list,
                              json_pack("{so so so so so}", "id", json_text(language->id), "name",
                                        json_text(language->name), "version",
                                        json_text(languages_version(contest, language->id)),
                                        "compile", json_text(compile), "run", json_text(run)));
    }
    return list;
}

static bool run_languages(Invocation *invocation, GError **error)
{
    g_autoptr(Client) client = client_open_and_look(invocation, LOOK_AT_CONTEST, error);
    if (!client)
        return false;
    if (invocation->json) {
        json_object_set_new(invocation->json, "languages",
                            languages_to_json(client->model->contest));
        return true;
    }
    g_autoptr(Page) page = page_new(G_MAXINT);
    languages_write(page, client->model->contest);
    print_page(page);
    return true;
}

const Command languages_command = {
    .name = "languages",
    .summary = N_("List the languages, with their versions and flags"),
    .example = "agon languages",
    .has_json = true,
    .run = run_languages,
};

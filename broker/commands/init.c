#include "broker/commands/commands.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"

static bool run_init(Invocation *invocation, GError **error)
{
    const char *path = invocation->arguments[0];
    g_auto(GStrv) present = folder_list(path, NULL);
    if (present && present[0])
        return error_set(error, ERROR_INPUT, "%s is not empty; name a new folder", path);
    g_autofree char *template = installed_data("template");
    if (!folder_copy(template, path, error))
        return false;
    json_object_set_new(invocation->json, "path", json_text(path));
    if (!invocation->json)
        print_result("Wrote a small contest to %s. Edit contest.yaml, teams.csv and problems/ "
                     "there. Then:\n"
                     "  agon check %s     finds mistakes in the files\n"
                     "  agon verify %s    judges the jury's solutions\n"
                     "  agon serve %s     runs the contest",
                     path, path, path, path);
    return true;
}

const Command init_command = {
    .name = "init",
    .usage = "DIR",
    .about = "Writes a small working contest, to be edited into yours.",
    .example = "agon init my-contest",
    .least_arguments = 1,
    .most_arguments = 1,
    .has_json = true,
    .run = run_init,
};

#include "broker/commands/commands.h"
#include "broker/folder/carrying.h"
#include "shared/base/print.h"

static bool run_carry(Invocation *invocation, GError **error)
{
    const char *from = invocation->arguments[0];
    const char *to = invocation->arguments[1];
    g_autoptr(ContestFolder) next =
        carrying_open(from, to, invocation_has(invocation, "drop"), error);
    if (!next)
        return false;
    json_object_set_new(invocation->json, "path", json_text(to));
    if (!invocation->json)
        print_result("%s now has the passwords and the connect file of %s. Serve it at the same "
                     "address,\nand consoles and testers move over by themselves.",
                     to, from);
    return true;
}

const Command carry_command = {
    .name = "carry",
    .usage = "FROM TO",
    .about =
        "Gives the contest in TO the key and the passwords of the one in FROM, so that the same "
        "slips\nand kits serve both. Run it when FROM is over, and then serve TO at the same "
        "address.\nA password that TO's roster sets anew stands. Runs, questions and rulings stay "
        "behind.",
    .example = "agon carry practice main",
    .options =
        (const Option[]){{"drop", NULL, "Leave out the accounts that TO's roster lacks"}, {0}},
    .least_arguments = 2,
    .most_arguments = 2,
    .has_json = true,
    .run = run_carry,
};

/* Someone, or some machine, that may connect. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The numbers travel in messages: add at the end. */
typedef enum {
    ROLE_TEAM,
    ROLE_JUDGE,
    ROLE_ADMIN,
    ROLE_TESTER,
    ROLE_SPECTATOR,
    ROLE_VOLUNTEER,
    ROLE_STANDBY,
    ROLE_COUNT,
} Role;
extern const char *const role_names[ROLE_COUNT];

typedef uint32_t RoleSet;
#define ROLE_BIT(role) ((RoleSet)1 << (role))
#define ROLES_JURY (ROLE_BIT(ROLE_JUDGE) | ROLE_BIT(ROLE_ADMIN))
#define ROLES_PEOPLE (ROLES_JURY | ROLE_BIT(ROLE_TEAM))
#define ROLES_STAFF (ROLES_JURY | ROLE_BIT(ROLE_VOLUNTEER))
#define ROLES_ALL (ROLE_BIT(ROLE_COUNT) - 1)

bool role_is_jury(Role role);

/* Texts are valid UTF-8, and empty rather than NULL. */
typedef struct {
    char *login; /* As the roster spells it; letter case never matters. */
    char *name;
    char *organization;
    char *group;
    char *room;
    char *seat;
    char *password; /* Empty: Agon makes one. */
    Role role;
    bool is_ranked;
} Account;

Account *account_new(const char *login, const char *name, Role role);
void account_free(Account *account);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Account, account_free)

/* By a login in ASCII; NULL if the list has none such. */
const Account *account_find(const GPtrArray *accounts, const char *login);

/* Each account's position in the list, plus 1, by its folded login. */
GHashTable *account_positions_new(const GPtrArray *accounts);

/* The account of the tester that `agon serve` starts itself. */
#define LOCAL_TESTER_LOGIN "local-tester"

/* Adds the accounts that every contest has, unless they are listed: admin, two testers and a
 * standby. */
void accounts_add_standard(GPtrArray *accounts);
Role login_standard_role(const char *folded_login); /* ROLE_COUNT for any other login. */

bool login_check(const char *login, GError **error);

/* The form in which logins are compared. Caller frees. */
char *login_fold(const char *login);
bool logins_match(const char *a, const char *b); /* Names of rooms are compared likewise. */

#include "shared/wire/identity.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/text.h"
#include "shared/base/translation.h"

#include <stdio.h>
#include <string.h>

#define GROUP "login"

static char *saved_path(IdentityKind kind)
{
    static const char *const names[] = {[IDENTITY_CONTESTANT] = "login",
                                        [IDENTITY_JURY] = "jury",
                                        [IDENTITY_TESTER] = "tester",
                                        [IDENTITY_STANDBY] = "standby"};
    return g_build_filename(g_get_user_config_dir(), "agon", names[kind], NULL);
}

Identity *identity_new(const char *connect_path, GError **error)
{
    ConnectFile *connect = connect_file_load(connect_path, error);
    if (!connect)
        return NULL;
    Identity *identity = g_new0(Identity, 1);
    identity->connect_path = g_canonicalize_filename(connect_path, NULL);
    identity->connect = connect;
    return identity;
}

void identity_free(Identity *identity)
{
    g_free(identity->connect_path);
    connect_file_free(identity->connect);
    g_free(identity->login);
    g_free(identity);
}

static void set_login(Identity *identity, const char *login)
{
    char *copy = g_strdup(login);
    g_free(identity->login);
    identity->login = copy;
}

void identity_set_password(Identity *identity, const char *login, const char *password)
{
    identity->keys = key_pair_derive(login, password, &identity->connect->broker_key);
    identity->has_keys = true;
    set_login(identity, login);
}

static Identity *open_connect_file(GKeyFile *saved, GError **error)
{
    if (!text_is_empty(g_getenv("AGON_CONNECT")))
        return identity_new(g_getenv("AGON_CONNECT"), error);
    g_autofree char *remembered = g_key_file_get_string(saved, GROUP, "connect", NULL);
    g_autofree char *beside_program = installed_program("connect");
    const char *const places[] = {"connect", beside_program, "/etc/agon/connect", remembered};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        if (places[i] && g_file_test(places[i], G_FILE_TEST_IS_REGULAR))
            return identity_new(places[i], error);
    error_set(
        error, ERROR_INPUT,
        _("this machine has no connect file, which says where the contest is. Copy "
          "state/connect from the contest's folder to /etc/agon/connect or to this folder, or "
          "name it in AGON_CONNECT. To look around first, run: agon demo"));
    return NULL;
}

static void take_saved_key(Identity *identity, GKeyFile *saved)
{
    g_autofree char *login = g_key_file_get_string(saved, GROUP, "login", NULL);
    g_autofree char *broker = g_key_file_get_string(saved, GROUP, "broker", NULL);
    g_autofree char *key = g_key_file_get_string(saved, GROUP, "key", NULL);
    CurveKey secret;
    if (!login || !key || !key_parse(key, &secret) ||
        g_strcmp0(broker, key_format(&identity->connect->broker_key).hex) != 0 ||
        (identity->login && !logins_match(identity->login, login)))
        return;
    identity->keys = key_pair_from_secret(&secret);
    identity->has_keys = true;
    set_login(identity, login);
}

static Identity *find_saved(IdentityKind kind, GError **error)
{
    g_autofree char *path = saved_path(kind);
    g_autoptr(GKeyFile) saved = g_key_file_new();
    g_key_file_load_from_file(saved, path, G_KEY_FILE_NONE, NULL);
    Identity *identity = open_connect_file(saved, error);
    if (!identity)
        return NULL;
    if (!text_is_empty(g_getenv("AGON_LOGIN")))
        set_login(identity, g_getenv("AGON_LOGIN"));
    if (identity->login && !text_is_empty(g_getenv("AGON_PASSWORD")))
        identity_set_password(identity, identity->login, g_getenv("AGON_PASSWORD"));
    else
        take_saved_key(identity, saved);
    return identity;
}

Identity *identity_find(IdentityKind kind, GError **error)
{
    if (kind != IDENTITY_PERSON)
        return find_saved(kind, error);
    g_autoptr(Identity) contestant = find_saved(IDENTITY_CONTESTANT, NULL);
    return contestant && contestant->has_keys ? g_steal_pointer(&contestant)
                                              : find_saved(IDENTITY_JURY, error);
}

static bool ask(Identity *identity)
{
    char typed[256];
    if (!identity->login) {
        fputs(_("Login: "), stderr);
        if (!fgets(typed, sizeof typed, stdin))
            return false;
        set_login(identity, g_strstrip(typed));
    }
    char *password = getpass(_("Password: "));
    if (!password)
        return false;
    identity_set_password(identity, identity->login, g_strstrip(password));
    identity->is_typed = true;
    return true;
}

Identity *identity_require(IdentityKind kind, GError **error)
{
    g_autoptr(Identity) identity = identity_find(kind, error);
    if (!identity || identity->has_keys || (isatty(STDIN_FILENO) && ask(identity)))
        return g_steal_pointer(&identity);
    error_set(error, ERROR_INPUT,
              _("not logged in; run this in a terminal once, or set AGON_LOGIN and AGON_PASSWORD"));
    return NULL;
}

static IdentityKind kind_of(Role role)
{
    return role == ROLE_TESTER    ? IDENTITY_TESTER
           : role == ROLE_STANDBY ? IDENTITY_STANDBY
           : role_is_jury(role)   ? IDENTITY_JURY
                                  : IDENTITY_CONTESTANT;
}

bool identity_remember(const Identity *identity, Role role, GError **error)
{
    if (!identity->is_typed)
        return true;
    g_autoptr(GKeyFile) saved = g_key_file_new();
    g_key_file_set_string(saved, GROUP, "connect", identity->connect_path);
    g_key_file_set_string(saved, GROUP, "broker", key_format(&identity->connect->broker_key).hex);
    g_key_file_set_string(saved, GROUP, "login", identity->login);
    g_key_file_set_string(saved, GROUP, "key", key_format(&identity->keys.secret).hex);
    g_autofree char *text = g_key_file_to_data(saved, NULL, NULL);
    g_autofree char *path = saved_path(kind_of(role));
    g_autofree char *folder = g_path_get_dirname(path);
    if (folder_make(folder, error) && file_write(path, text, strlen(text), 0600, error))
        return true;
    g_prefix_error(error, _("the login could not be saved: "));
    return false;
}

void identity_forget(void)
{
    for (IdentityKind kind = IDENTITY_CONTESTANT; kind <= IDENTITY_JURY; kind++) {
        g_autofree char *path = saved_path(kind);
        unlink(path);
    }
}

/* All that one account has on screen: its model, its tabs with their open views, its drafts and its
 * news. An app knows no socket, terminal or clock; its host brings those. */
#pragma once

#include "console/client/spool.h"
#include "console/ui/frame/view.h"
#include "shared/wire/link.h"

#define MAX_TABS 9

/* The screens of one role. */
typedef struct {
    const ViewKind *tabs[MAX_TABS];
    const ViewKind *runs_tab;
    const Binding *keys;    /* Those that work on all of its screens. */
    size_t vital_key_count; /* So many of them a view about a problem leaves room for on the bar. */
    /* Makes news of an update, before the model takes it in. May be NULL. */
    void (*report)(App *app, const Wire__Update *update);
    void (*remind)(App *app); /* Makes news of the time, before each painting. May be NULL. */
} Suite;

typedef struct {
    void (*send)(const Wire__Request *request, ReplyFunc on_reply, void *reply_data, void *data);
    void (*log_in)(const char *login, const char *password, void *data);
    void (*on_change)(void *data); /* A reply has come, so it is time to paint. */
    void *data;
    void (*forget)(const void *reply_data, void *data); /* Takes back what `send` was given. */
    const char *state_root;                             /* See state_dir.h. */
} AppHost;

/* What the user has asked of the host, which sees to it once the key has been handled. */
typedef enum { EXIT_NONE, EXIT_QUIT, EXIT_SWITCH_SEAT, EXIT_LOG_OUT } ExitRequest;

struct App {
    /* Kept current by the host. */
    AppHost host;
    const char *hint;
    CurveKey broker_key;    /* For proving a password that is typed again. */
    const char *other_seat; /* "Jury" or "Team"; NULL with one seat. */
    int64_t now_mono_ms;
    LinkState link_state;
    int64_t offline_ms;
    char *trouble; /* Why the link is not online, with the cure; or NULL. */

    /* For the host. */
    ExitRequest exit_request;
    bool wants_bell;

    const Suite *suite;
    Wire__Welcome *me; /* NULL until the broker admits the account. */
    Model *model;
    View *tops[MAX_TABS]; /* The uppermost view of each tab. */
    int tab;
    GPtrArray *pending_requests;
    GHashTable *drafts;
    GHashTable *read_answers;
    GKeyFile *notes; /* Those two, as they are on disk. NULL until the account is admitted. */
    Spool *spool;    /* Of a team; else NULL. */
    int64_t reminded_left_ms; /* The time that was left at the last painting. */
    const char *language;     /* Of statements, interned; NULL until the user chooses one. */

    char *news; /* Or NULL. */
    Tone news_tone;
    int64_t news_mono_ms;
};

/* It starts at the login screen. Free it only once no reply can come. */
App *app_new(AppHost host);
void app_free(App *app);

/* Call it for each new session, once `link_state` is set. Another contest, or another role, gets a
 * clean app. */
void app_admit(App *app, const Wire__Welcome *welcome, const Suite *suite);
void app_take_update(App *app, Wire__Update *update);
void app_set_trouble(App *app, const char *trouble);

bool app_is_jury(const App *app);
bool app_is_loading(const App *app); /* Admitted, but with no contest to show yet. */
int64_t app_contest_ms(const App *app);

View *app_top(const App *app);
View *app_open(App *app, const ViewKind *kind, ItemId item); /* Over the top view. */
void app_close(View *view);                                  /* With all that is above it. */

/* Goes to the first screen of the tab, and selects the item if that is listed. */
View *app_visit(App *app, const ViewKind *tab, ItemId item);

/* Puts a sentence on the news line, where it stays until it has had time to be read and a key is
 * pressed. The second also rings the bell. */
void app_tell(App *app, Tone tone, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define app_alert(app, ...) (app_tell(app, __VA_ARGS__), (app)->wants_bell = true)
void app_age_news(App *app);

/* Typed text that outlives its dialog, and the console. The app owns it. */
Field *app_draft(App *app, FieldKind kind, const char *name_format, ...) G_GNUC_PRINTF(3, 4);

#include "console/client/spool.h"

#include "console/client/state_dir.h"
#include "shared/base/files.h"
#include "shared/base/translation.h"

#include <inttypes.h>
#include <sodium.h>
#include <string.h>

#define REQUEST ".request"
#define REPLY ".reply"
#define WELCOME ".welcome"

static uint64_t new_id(void)
{
    uint64_t id = 0;
    while (id == 0)
        randombytes_buf(&id, sizeof id);
    return id;
}

static void spooled_run_free(void *data)
{
    SpooledRun *spooled = data;
    g_free(spooled->name);
    wire_free(spooled->request);
    g_free(spooled->refusal);
    g_free(spooled->hitch);
    g_free(spooled);
}

/* Takes the request. */
static SpooledRun *append(Spool *spool, const char *name, Wire__Request *request)
{
    SpooledRun *spooled = g_new(SpooledRun, 1);
    *spooled = (SpooledRun){spool, ++spool->last_number, g_strdup(name), .request = request};
    g_ptr_array_add(spool->spooled_runs, spooled);
    return spooled;
}

/* Of the requests in a state folder, the oldest first. */
static GPtrArray *list_names(const char *folder)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) files = folder_list(folder, NULL);
    for (size_t i = 0; files && files[i]; i++)
        if (g_str_has_suffix(files[i], REQUEST))
            g_ptr_array_add(names, g_strndup(files[i], strlen(files[i]) - strlen(REQUEST)));
    return names;
}

static Wire__Request *read_request(const char *folder, const char *name)
{
    g_autofree char *file = g_strconcat(name, REQUEST, NULL);
    g_autoptr(Wire__Request) request = state_dir_get(folder, file, &wire__request__descriptor);
    bool is_sound = request && request->body_case == WIRE__REQUEST__BODY_SUBMIT &&
                    request->submit->n_sources > 0;
    return is_sound ? g_steal_pointer(&request) : NULL;
}

static Wire__Reply *read_reply(const char *folder, const char *name)
{
    g_autofree char *file = g_strconcat(name, REPLY, NULL);
    return state_dir_get(folder, file, &wire__reply__descriptor);
}

/* An older receipt has it in the voucher alone. */
static int64_t stamp_unix_ms(const Wire__Receipt *receipt)
{
    ProtobufCBinaryData bytes = receipt->voucher;
    if (receipt->received_unix_ms || bytes.len < crypto_sign_BYTES)
        return receipt->received_unix_ms;
    Wire__Voucher *voucher =
        wire__voucher__unpack(NULL, bytes.len - crypto_sign_BYTES, bytes.data + crypto_sign_BYTES);
    int64_t unix_ms = voucher ? voucher->received_unix_ms : 0;
    wire_free(voucher);
    return unix_ms;
}

/* By its time, since the broker may have given its number to another run. */
static bool is_missing(const Wire__RunStamps *runs, const Wire__Receipt *receipt)
{
    int64_t unix_ms = stamp_unix_ms(receipt);
    for (size_t i = 0; i < runs->n_received_unix_ms; i++)
        if (runs->received_unix_ms[i] == unix_ms)
            return false;
    return true;
}

static bool is_owed_to_broker(const Spool *spool, const char *name, const Wire__Reply *reply)
{
    if (reply->body_case != WIRE__REPLY__BODY_RECEIPT || reply->receipt->voucher.len == 0)
        return false;
    if (spool->owner->runs && is_missing(spool->owner->runs, reply->receipt))
        return true;
    g_autofree char *file = g_strconcat(name, WELCOME, NULL);
    Wire__Welcome *then = state_dir_get(spool->folder, file, &wire__welcome__descriptor);
    bool is_earlier = !then || then->epoch < spool->owner->epoch;
    wire_free(then);
    return is_earlier;
}

static void load(Spool *spool, const char *name)
{
    g_autoptr(Wire__Reply) reply = read_reply(spool->folder, name);
    bool is_refused = reply && reply->body_case == WIRE__REPLY__BODY_FAILURE;
    bool is_owed = reply && is_owed_to_broker(spool, name, reply);
    Wire__Request *request =
        !reply || is_refused || is_owed ? read_request(spool->folder, name) : NULL;
    if (!request)
        return;
    if (is_owed) {
        request->id = new_id();
        request->submit->voucher = reply->receipt->voucher;
        reply->receipt->voucher = (ProtobufCBinaryData){0};
    }
    SpooledRun *spooled = append(spool, name, request);
    spooled->refusal = is_refused ? g_strdup(reply->failure->message) : NULL;
    spooled->former_run = is_owed && reply->receipt->run ? reply->receipt->run->id : 0;
    spooled->is_on_disk = true;
    spooled->may_have_arrived = !is_refused;
}

void spool_reload(Spool *spool, const Wire__Welcome *owner)
{
    wire_free(spool->owner);
    spool->owner = wire_clone(owner);
    for (guint i = spool->spooled_runs->len; i-- > 0;)
        if (((const SpooledRun *)spool->spooled_runs->pdata[i])->is_on_disk)
            g_ptr_array_remove_index(spool->spooled_runs, i);
    g_autoptr(GPtrArray) names = list_names(spool->folder);
    for (guint i = 0; i < names->len; i++)
        load(spool, names->pdata[i]);
}

Spool *spool_open(const char *root, const Wire__Welcome *owner)
{
    Spool *spool = g_new(Spool, 1);
    *spool = (Spool){state_dir_path(root, owner),
                     .spooled_runs = g_ptr_array_new_with_free_func(spooled_run_free)};
    spool_reload(spool, owner);
    return spool;
}

void spool_free(Spool *spool)
{
    g_free(spool->folder);
    wire_free(spool->owner);
    g_ptr_array_unref(spool->spooled_runs);
    g_free(spool);
}

void spool_address(const Spool *spool, Wire__Request *request)
{
    request->contest_id = spool->owner->contest_id;
    request->id = new_id();
}

static bool keep_file(const SpooledRun *spooled, const char *ending, const void *message,
                      GError **error)
{
    g_autofree char *file = g_strconcat(spooled->name, ending, NULL);
    return state_dir_put(spooled->spool->folder, file, message, error);
}

SpooledRun *spool_add(Spool *spool, const Wire__Request *request, GError **error)
{
    g_autofree char *name =
        g_strdup_printf("%" PRId64 "-%016" PRIx64, g_get_real_time(), request->id);
    SpooledRun *spooled = append(spool, name, wire_clone(request));
    spooled->is_on_disk = keep_file(spooled, REQUEST, request, error);
    return spooled;
}

bool spooled_run_has_voucher(const SpooledRun *spooled)
{
    return spooled->request->submit->voucher.len > 0;
}

static bool keep_receipt(const SpooledRun *spooled, const Wire__Reply *reply, GError **error)
{
    Wire__Welcome giver = *spooled->spool->owner;
    giver.runs = NULL;
    if (!(spooled->is_on_disk || keep_file(spooled, REQUEST, spooled->request, error)) ||
        !keep_file(spooled, REPLY, reply, error))
        return false;
    keep_file(spooled, WELCOME, &giver, NULL); /* Without it the run is only handed in once more. */
    return true;
}

char *spooled_run_confirm(SpooledRun *spooled, const Wire__Reply *reply)
{
    bool has_run = reply->body_case == WIRE__REPLY__BODY_RECEIPT && reply->receipt->run;
    uint32_t run = has_run ? reply->receipt->run->id : 0;
    g_autoptr(GError) error = NULL;
    char *warning = NULL;
    keep_receipt(spooled, reply, &error);
    if (spooled->former_run && spooled->former_run != run)
        warning = g_strdup_printf(_("your run %u is now run %u, since the jury has changed its "
                                    "server; it counts as before"),
                                  spooled->former_run, run);
    else if (error && !spooled_run_has_voucher(spooled))
        warning = g_strdup_printf(_("run %u is received, but this machine cannot keep its receipt; "
                                    "tell the jury (%s)"),
                                  run, error->message);
    g_ptr_array_remove(spooled->spool->spooled_runs, spooled);
    return warning;
}

void spooled_run_refuse(SpooledRun *spooled, const char *reason)
{
    spooled->refusal = g_strdup(reason);
    spooled->may_have_arrived = false;
    Wire__Failure failure = WIRE__FAILURE__INIT;
    failure.message = spooled->refusal;
    Wire__Reply reply = WIRE__REPLY__INIT;
    reply.body_case = WIRE__REPLY__BODY_FAILURE;
    reply.failure = &failure;
    if (!spooled_run_has_voucher(spooled))
        keep_file(spooled, REPLY, &reply, NULL); /* Or it is sent again, and refused again. */
}

void spooled_run_cancel(SpooledRun *spooled)
{
    const char *const endings[] = {REQUEST, REPLY};
    for (size_t i = 0; !spooled_run_has_voucher(spooled) && i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *path =
            g_strconcat(spooled->spool->folder, "/", spooled->name, endings[i], NULL);
        unlink(path);
    }
    g_ptr_array_remove(spooled->spool->spooled_runs, spooled);
}

SpooledRun *spool_spooled_run(const Spool *spool, uint32_t number)
{
    for (guint i = 0; i < spool->spooled_runs->len; i++)
        if (((const SpooledRun *)spool->spooled_runs->pdata[i])->number == number)
            return spool->spooled_runs->pdata[i];
    return NULL;
}

const SpooledRun *spool_waiting_twin(const Spool *spool, const Wire__Submit *submit)
{
    g_autoptr(GBytes) wanted = wire_pack(submit);
    for (guint i = 0; i < spool->spooled_runs->len; i++) {
        const SpooledRun *spooled = spool->spooled_runs->pdata[i];
        g_autoptr(GBytes) packed = wire_pack(spooled->request->submit);
        if (!spooled->refusal && g_bytes_equal(packed, wanted))
            return spooled;
    }
    return NULL;
}

unsigned spools_count_waiting(const char *root)
{
    unsigned count = 0;
    g_auto(GStrv) state_root = folder_list(root, NULL);
    for (size_t i = 0; state_root && state_root[i]; i++) {
        g_autofree char *folder = g_build_filename(root, state_root[i], NULL);
        g_autoptr(GPtrArray) names = list_names(folder);
        for (guint j = 0; j < names->len; j++) {
            g_autoptr(Wire__Reply) reply = read_reply(folder, names->pdata[j]);
            count += !reply;
        }
    }
    return count;
}

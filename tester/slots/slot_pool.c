#include "tester/slots/slot_pool.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "tester/compile/precompiler.h"
#include "tester/compile/toolchain.h"
#include "tester/slots/job.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>

#define CANNOT_JUDGE "this machine cannot judge: "
#define ROUSING_MS 1000

static bool open_sandbox(Slot *slot, GError **error)
{
    g_autofree char *helper_path = installed_program("agon-sandbox");
    SandboxConfig config = {
        .helper_path = helper_path,
        .toolchain_paths = (const char *const *)slot->pool->toolchain_paths,
        .hidden_paths = (const char *const *)slot->pool->hidden_paths,
        .layers = SANDBOX_LAYERS_ALL,
        .cpu = slot->core.cpu,
    };
    SandboxError cause;
    for (int i = 0; i < MAX_SANDBOX_TRIES && !slot->sandbox; i++)
        slot->sandbox = sandbox_open(&config, &cause);
    return slot->sandbox || error_set(error, ERROR_UNAVAILABLE, CANNOT_JUDGE "%s", cause.message);
}

Slot *slot_new(SlotPool *pool, int cpu)
{
    Slot *slot = g_new(Slot, 1);
    *slot = (Slot){.pool = pool, .core = {.cpu = cpu, .fd = -1}, .delay_fd = -1};
    return slot;
}

Slot *slot_partner(Slot *slot)
{
    if (slot->partner)
        return slot->partner;
    slot->partner = slot_new(slot->pool, slot->core.cpu);
    slot->delay_fd = capture_open(NULL);
    slot->partner->delay_fd = fcntl(slot->delay_fd, F_DUPFD_CLOEXEC, 0);
    return slot->partner;
}

void slot_free(Slot *slot)
{
    g_clear_pointer(&slot->partner, slot_free);
    g_clear_pointer(&slot->sandbox, sandbox_close);
    if (slot->core.fd >= 0)
        close(slot->core.fd);
    if (slot->delay_fd >= 0)
        close(slot->delay_fd);
    g_free(slot);
}

void slot_poll(const Slot *slot, struct pollfd *waits, size_t count, int timeout_ms)
{
    int spell_ms = timeout_ms < 0 ? ROUSING_MS : timeout_ms;
    while (TEMP_FAILURE_RETRY(poll(waits, count, spell_ms)) == 0) {
        for (const Slot *each = slot; each && each->sandbox; each = each->partner)
            sandbox_rouse(each->sandbox);
        if (timeout_ms >= 0)
            return;
    }
}

static bool await_result(const Slot *slot)
{
    struct pollfd waits[] = {{.fd = slot->pool->stop_fd, .events = POLLIN},
                             {.fd = sandbox_fd(slot->sandbox), .events = POLLIN}};
    slot_poll(slot, waits, G_N_ELEMENTS(waits), -1);
    return waits[0].revents == 0;
}

static bool give_up(Slot *slot, const SandboxError *cause, GError **error)
{
    g_clear_pointer(&slot->sandbox, sandbox_close);
    slot->loss_count++;
    return error_set(error, ERROR_UNAVAILABLE, "%s", cause->message);
}

bool slot_start(Slot *slot, const SandboxJob *job, GError **error)
{
    if (!slot->sandbox && !open_sandbox(slot, error))
        return false;
    SandboxJob patient = *job;
    patient.max_delay_ms = delay_limit_ms(job->limits.wall_ms);
    patient.shares_delay = slot->delay_fd >= 0;
    patient.delay_fd = slot->delay_fd;
    SandboxError cause;
    return sandbox_start(slot->sandbox, &patient, &cause) || give_up(slot, &cause, error);
}

bool slot_wait(Slot *slot, SandboxResult *result, GError **error)
{
    SandboxError cause = {"the tester is stopping"};
    if (!await_result(slot) || !sandbox_wait(slot->sandbox, result, &cause))
        return give_up(slot, &cause, error);
    return result->ending != SANDBOX_DELAYED ||
           error_set(error, ERROR_UNAVAILABLE, MACHINE_TOO_BUSY);
}

bool slot_run(Slot *slot, const SandboxJob *job, SandboxResult *result, GError **error)
{
    return slot_start(slot, job, error) && slot_wait(slot, result, error);
}

static void find_toolchains(SlotPool *pool)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (guint i = 0; i < pool->languages->len; i++) {
        const Language *language = pool->languages->pdata[i];
        Toolchain *toolchain = toolchain_find(language);
        g_hash_table_insert(pool->toolchains, language->id, toolchain);
        g_strv_builder_addv(paths, (const char **)toolchain->paths);
    }
    pool->toolchain_paths = g_strv_builder_end(paths);
}

static GStrv list_hidden_paths(const Cache *cache, const char *secret_path)
{
    g_autofree char *logins = g_build_filename(g_get_user_config_dir(), "agon", NULL);
    g_autofree char *secret = secret_path ? g_canonicalize_filename(secret_path, NULL) : NULL;
    return g_strdupv((char *[]){cache->root, logins, secret, NULL});
}

/* Where no compiler can start, as without ptrace, every language would seem not to be installed. */
static bool prove_sandbox(Slot *slot, GError **error)
{
    for (int tries = 1; tries <= MAX_SANDBOX_TRIES; tries++)
        if (job_check_sandbox(slot, tries == MAX_SANDBOX_TRIES ? error : NULL))
            return true;
    g_prefix_error(error, CANNOT_JUDGE);
    return false;
}

SlotPool *slot_pool_open(GPtrArray *languages, const char *secret_path, uint32_t slot_count,
                         GError **error)
{
    Cache *cache = cache_open(error);
    if (!cache)
        return NULL;
    g_autoptr(SlotPool) pool = g_new(SlotPool, 1);
    *pool = (SlotPool){
        .cache = cache,
        .languages = g_ptr_array_ref(languages),
        .slots = g_ptr_array_new_with_free_func((GDestroyNotify)slot_free),
        .toolchains =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)toolchain_free),
        .hidden_paths = list_hidden_paths(cache, secret_path),
        .stop_fd = eventfd(0, EFD_CLOEXEC),
        .held_keys = g_hash_table_new(g_str_hash, g_str_equal),
    };
    find_toolchains(pool);
    g_mutex_init(&pool->lock);
    g_cond_init(&pool->key_released);
    for (uint32_t i = 0; i < slot_count; i++) {
        Slot *slot = g_new(Slot, 1);
        *slot = (Slot){.pool = pool, .core = core_claim(), .delay_fd = -1};
        g_ptr_array_add(pool->slots, slot);
        if (!open_sandbox(slot, error) || (i == 0 && !prove_sandbox(slot, error)))
            return NULL;
        pool->layers = sandbox_layers(slot->sandbox);
        pool->shows_sizes = sandbox_shows_sizes(slot->sandbox);
    }
    return g_steal_pointer(&pool);
}

void slot_pool_free(SlotPool *pool)
{
    slot_pool_stop(pool);
    g_clear_pointer(&pool->precompiler, precompiler_free);
    g_ptr_array_unref(pool->slots);
    g_ptr_array_unref(pool->languages);
    cache_free(pool->cache);
    g_strfreev(pool->toolchain_paths);
    g_strfreev(pool->hidden_paths);
    close(pool->stop_fd);
    g_hash_table_unref(pool->held_keys);
    g_hash_table_unref(pool->toolchains);
    g_cond_clear(&pool->key_released);
    g_mutex_clear(&pool->lock);
    g_free(pool);
}

static bool lies_under_any(const char *real_path, char *const *folders)
{
    for (; *folders; folders++) {
        g_autofree char *real = realpath(*folders, NULL);
        g_autofree char *inside = real ? g_strconcat(real, "/", NULL) : NULL;
        if (inside && g_str_has_prefix(real_path, inside))
            return true;
    }
    return false;
}

bool slot_pool_shows(const SlotPool *pool, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    return real && g_file_test(real, G_FILE_TEST_IS_REGULAR) &&
           (g_str_has_prefix(real, "/usr/") || lies_under_any(real, pool->toolchain_paths)) &&
           !lies_under_any(real, pool->hidden_paths);
}

void slot_pool_stop(SlotPool *pool)
{
    eventfd_write(pool->stop_fd, 1);
}

struct SlotPoolKey {
    SlotPool *pool;
    char *name;
};

SlotPoolKey *slot_pool_key_hold(SlotPool *pool, const char *name)
{
    SlotPoolKey *key = g_new(SlotPoolKey, 1);
    *key = (SlotPoolKey){pool, g_strdup(name)};
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    while (g_hash_table_contains(pool->held_keys, name))
        g_cond_wait(&pool->key_released, &pool->lock);
    g_hash_table_add(pool->held_keys, key->name);
    return key;
}

void slot_pool_key_release(SlotPoolKey *key)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&key->pool->lock);
    g_hash_table_remove(key->pool->held_keys, key->name);
    g_cond_broadcast(&key->pool->key_released);
    g_free(key->name);
    g_free(key);
}

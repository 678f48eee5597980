#include "broker/children/printer.h"

#include "broker/ledger/tasks.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/text.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>

#define PATIENCE_MS MS_PER_MIN
#define MAX_COMPLAINT_BYTES 200

struct Printer {
    GPid pid; /* 0 while it is idle. */
    uint32_t task;
    int errors_fd;
    int64_t started_mono_ms;
};

Printer *printer_new(void)
{
    return g_new0(Printer, 1);
}

void printer_free(Printer *printer)
{
    if (printer->pid) {
        kill(printer->pid, SIGKILL);
        waitpid(printer->pid, NULL, 0);
        close(printer->errors_fd);
    }
    g_free(printer);
}

/* The heading comes first, so that no printer takes the team's text for PostScript. */
static char *compose_page(const Ledger *ledger, const Task *task)
{
    const Account *team = task->team->account;
    g_autoptr(GBytes) content = tasks_printout(ledger, task);
    g_autofree char *heading = g_strdup_printf(
        "Printout %u%s%s%s%s: %s (%s), %s", task->id, *team->room ? " for room " : "", team->room,
        *team->seat ? ", seat " : "", team->seat, team->name, team->login, task->text);
    g_autofree char *safe_heading = text_defuse(heading, -1, TEXT_ONE_LINE);
    g_autofree char *text = content ? text_defuse(g_bytes_get_data(content, NULL),
                                                  (gssize)g_bytes_get_size(content), TEXT_LINES)
                                    : NULL;
    return g_strconcat(safe_heading, "\n\n", text, NULL);
}

static GStrv compose_command(const Ledger *ledger, const Task *task)
{
    GStrv words = g_strdupv(ledger->settings->print_command);
    for (size_t i = 0; words[i]; i++) {
        GString *word = g_string_new(words[i]);
        g_string_replace(word, "{room}", task->team->account->room, 0);
        g_free(words[i]);
        words[i] = g_string_free(word, false);
    }
    return words;
}

static bool start(Printer *printer, const Ledger *ledger, const Task *task, GError **error)
{
    if (!ledger->settings->print_command)
        return error_set(error, ERROR_UNAVAILABLE, "contest.yaml has no print_command");
    g_autofree char *page = compose_page(ledger, task);
    g_auto(GStrv) command = compose_command(ledger, task);
    g_auto(Descriptor) page_fd = memfd_create("page", MFD_CLOEXEC);
    g_auto(Descriptor) errors_fd = memfd_create("errors", MFD_CLOEXEC);
    if (errors_fd < 0 || !file_write_all(page_fd, page, strlen(page)) ||
        lseek(page_fd, 0, SEEK_SET) != 0)
        return error_from_errno(error, ERROR_UNAVAILABLE, "the page");
    if (!g_spawn_async_with_fds(ledger->contest_folder->path, command, NULL,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                    G_SPAWN_STDOUT_TO_DEV_NULL,
                                NULL, NULL, &printer->pid, page_fd, -1, errors_fd, error))
        return false;
    *printer = (Printer){printer->pid, task->id, g_steal_fd(&errors_fd), now_mono_ms()};
    return true;
}

static void finish(Printer *printer, Ledger *ledger, int status)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) complaint = file_read_part(printer->errors_fd, 0, MAX_COMPLAINT_BYTES);
    g_autofree char *words =
        g_utf8_make_valid(complaint ? g_bytes_get_data(complaint, NULL) : "", -1);
    const char *fault = g_spawn_check_wait_status(status, &error) ? NULL
                        : *g_strstrip(words)                      ? words
                                                                  : error->message;
    Task *task = tasks_find(ledger, printer->task);
    if (task)
        tasks_note_printed(ledger, task, fault);
    close(printer->errors_fd);
    printer->pid = 0;
}

void printer_tick(Printer *printer, Ledger *ledger)
{
    int status = 0;
    if (printer->pid && waitpid(printer->pid, &status, WNOHANG) == printer->pid)
        finish(printer, ledger, status);
    else if (printer->pid && now_mono_ms() - printer->started_mono_ms > PATIENCE_MS)
        kill(printer->pid, SIGKILL);
    Task *next = printer->pid ? NULL : g_queue_peek_head(&ledger->print_queue);
    g_autoptr(GError) error = NULL;
    if (next && !start(printer, ledger, next, &error))
        tasks_note_printed(ledger, next, error->message);
}

#include "shared/base/print_queue.h"

#include "shared/base/files.h"
#include "shared/base/text.h"

#include <string.h>

/* A reader that has gone to sleep must not keep the program from stopping. */
#define DRAIN_PATIENCE_US (3 * G_TIME_SPAN_SECOND)

struct PrintQueue {
    int fd;
    GMutex lock;
    GCond has_changed;
    GQueue lines; /* The first stays here while it is being written. */
    size_t size_bytes;
    unsigned dropped_count;
};

static void push(PrintQueue *queue, char *line)
{
    queue->size_bytes += strlen(line);
    g_queue_push_tail(&queue->lines, line);
}

static void *write_lines(void *data)
{
    PrintQueue *queue = data;
    g_mutex_lock(&queue->lock);
    for (;;) {
        while (g_queue_is_empty(&queue->lines))
            g_cond_wait(&queue->has_changed, &queue->lock);
        g_autofree char *line = g_queue_peek_head(&queue->lines);
        g_mutex_unlock(&queue->lock);
        file_write_all(queue->fd, line, strlen(line));
        g_mutex_lock(&queue->lock);
        g_queue_pop_head(&queue->lines);
        queue->size_bytes -= strlen(line);
        if (queue->dropped_count && g_queue_is_empty(&queue->lines)) {
            push(queue, g_strdup_printf("(%u line%s dropped: the output was not being read)\n",
                                        queue->dropped_count, text_plural(queue->dropped_count)));
            queue->dropped_count = 0;
        }
        g_cond_broadcast(&queue->has_changed);
    }
    return NULL;
}

PrintQueue *print_queue_new(int fd)
{
    PrintQueue *queue = g_new0(PrintQueue, 1);
    queue->fd = fd;
    g_mutex_init(&queue->lock);
    g_cond_init(&queue->has_changed);
    g_thread_unref(g_thread_new("print", write_lines, queue));
    return queue;
}

void print_queue_add(PrintQueue *queue, const char *line)
{
    g_mutex_lock(&queue->lock);
    /* Dropping goes on until the queue is empty, so that the count stands where the gap is. */
    if (queue->dropped_count || queue->size_bytes >= PRINT_QUEUE_MAX_BYTES)
        queue->dropped_count++;
    else
        push(queue, g_strconcat(line, "\n", NULL));
    g_cond_broadcast(&queue->has_changed);
    g_mutex_unlock(&queue->lock);
}

void print_queue_drain(PrintQueue *queue)
{
    g_mutex_lock(&queue->lock);
    bool is_moving = true;
    while (is_moving && !g_queue_is_empty(&queue->lines))
        is_moving = g_cond_wait_until(&queue->has_changed, &queue->lock,
                                      g_get_monotonic_time() + DRAIN_PATIENCE_US);
    g_mutex_unlock(&queue->lock);
}

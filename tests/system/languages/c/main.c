#include "helper.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *volatile block;

static void fill(size_t size)
{
    block = malloc(size);
    memset(block, 1, size);
}

static int descend(int depth)
{
    volatile int one = 1;
    return depth ? descend(depth - 1) * one : 1;
}

static void *idle(void *nothing)
{
    return nothing;
}

int main(void)
{
    int task = getchar();
    pthread_t thread;
    if (task == 'c')
        abort();
    for (int i = 0; task == 'g' && i < 1000; i++)
        fill(1000000);
    if (task == 'b')
        fill(200000000);
    if (task == 'r')
        descend(1000000);
    if (task == 't' && (pthread_create(&thread, NULL, idle, NULL) || pthread_join(thread, NULL)))
        return 1;
    printf("%d\n", answer());
}

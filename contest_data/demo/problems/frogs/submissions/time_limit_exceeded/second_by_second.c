/* Too slow: listens to every second of a night that may last for 10^16 of them. */
#include <stdbool.h>
#include <stdio.h>

int main(void)
{
    int frogs;
    long long k, periods[10];
    scanf("%d %lld", &frogs, &k);
    for (int i = 0; i < frogs; i++)
        scanf("%lld", &periods[i]);

    long long time = 0;
    while (k > 0) {
        time++;
        bool is_heard = false;
        for (int i = 0; i < frogs; i++)
            is_heard |= time % periods[i] == 0;
        k -= is_heard;
    }
    printf("%lld\n", time);
    return 0;
}

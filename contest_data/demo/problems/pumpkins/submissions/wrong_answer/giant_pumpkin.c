/* Wrong: the last pumpkin makes up all the missing weight, but none is heavier than n. */
#include <stdio.h>

int main(void)
{
    int n, k, s;
    scanf("%d %d %d", &n, &k, &s);
    int missing = s - k * (k + 1) / 2;
    if (missing < 0 || missing > k * (n - k)) {
        puts("impossible");
        return 0;
    }
    for (int weight = 1; weight < k; weight++)
        printf("%d ", weight);
    printf("%d\n", k + missing);
    return 0;
}

/* Wrong in subtask 3, where the count does not fit 32 bits. */
#include <stdio.h>

int main(void)
{
    long long seeds;
    scanf("%lld", &seeds);
    unsigned beds = 0;
    for (long long side = 1; side * side <= seeds; side++)
        beds += 2 * (seeds / side - side) + 1;
    printf("%u\n", beds);
    return 0;
}

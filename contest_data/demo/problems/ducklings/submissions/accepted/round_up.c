#include <stdio.h>

int main(void)
{
    long long ducklings, places;
    scanf("%lld %lld", &ducklings, &places);
    /* A ride that is not full still counts, so round up. */
    printf("%lld\n", (ducklings + places - 1) / places);
    return 0;
}

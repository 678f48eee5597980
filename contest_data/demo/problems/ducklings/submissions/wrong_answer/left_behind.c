/* Wrong: the division rounds down and leaves the last few ducklings behind. */
#include <stdio.h>

int main(void)
{
    int ducklings, places;
    scanf("%d %d", &ducklings, &places);
    printf("%d\n", ducklings / places);
    return 0;
}

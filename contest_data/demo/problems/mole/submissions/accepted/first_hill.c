/* Searches for the hill where she began, and adds the number of her moves to each knock. */
#include <stdio.h>

int main(void)
{
    int low = 1, high;
    scanf("%d", &high);
    char side[8] = "";
    for (int moves = 0; side[0] != 'h'; moves++) {
        int middle = (low + high) / 2;
        printf("%d\n", middle + moves);
        fflush(stdout);
        scanf("%7s", side);
        if (side[0] == 'l')
            high = middle - 1;
        else
            low = middle + 1;
    }
    return 0;
}

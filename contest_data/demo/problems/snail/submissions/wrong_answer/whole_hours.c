/* Wrong: dividing two integers drops the fraction of an hour. */
#include <stdio.h>

int main(void)
{
    int stretches;
    scanf("%d", &stretches);
    double centimetres = 0, hours = 0;
    for (int i = 0; i < stretches; i++) {
        int length, speed;
        scanf("%d %d", &length, &speed);
        centimetres += length;
        hours += length / speed;
    }
    printf("%.9f\n", centimetres / hours);
    return 0;
}

#include <stdio.h>

int main(void)
{
    int stretches;
    scanf("%d", &stretches);
    double centimetres = 0, hours = 0;
    for (int i = 0; i < stretches; i++) {
        double length, speed;
        scanf("%lf %lf", &length, &speed);
        centimetres += length;
        hours += length / speed;
    }
    printf("%.9f\n", centimetres / hours);
    return 0;
}

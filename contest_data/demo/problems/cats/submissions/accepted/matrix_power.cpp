// A column is a bit mask of cats. A matrix says which column may follow which, and its n-th power
// counts the ways through the whole bookcase.
#include <cstdio>
#include <vector>

using Row = std::vector<long long>;
using Matrix = std::vector<Row>;
const long long MODULUS = 1'000'000'007;

Matrix multiply(const Matrix &a, const Matrix &b)
{
    Matrix product(a.size(), Row(b.size()));
    for (size_t i = 0; i < a.size(); i++)
        for (size_t j = 0; j < b.size(); j++)
            for (size_t k = 0; k < b.size(); k++)
                product[i][j] = (product[i][j] + a[i][k] * b[k][j]) % MODULUS;
    return product;
}

int main()
{
    int shelves;
    long long n;
    std::scanf("%d %lld", &shelves, &n);

    std::vector<int> columns;
    for (int mask = 0; mask < 1 << shelves; mask++)
        if (!(mask & mask << 1))
            columns.push_back(mask);

    Matrix step;
    for (int left : columns) {
        step.emplace_back();
        for (int right : columns)
            step.back().push_back(!(left & (right | right << 1 | right >> 1)));
    }

    // Imagine an empty column before the first and another after the last.
    Matrix ways = {step[0]};
    for (; n > 0; n /= 2, step = multiply(step, step))
        if (n % 2)
            ways = multiply(ways, step);
    std::printf("%lld\n", ways[0][0]);
}

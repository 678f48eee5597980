# Wrong: lets two cats sleep corner to corner.
from operator import mul

MODULUS = 10**9 + 7


def multiply(a, b):
    b_columns = list(zip(*b))
    return [[sum(map(mul, x, y)) % MODULUS for y in b_columns] for x in a]


shelves, n = map(int, input().split())
columns = [mask for mask in range(1 << shelves) if not mask & mask << 1]
step = [[int(not a & b) for b in columns] for a in columns]

# Imagine an empty column before the first and another after the last.
ways = [step[0]]
while n:
    if n % 2:
        ways = multiply(ways, step)
    step = multiply(step, step)
    n //= 2
print(ways[0][0])

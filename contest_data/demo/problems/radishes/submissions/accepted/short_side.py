from math import isqrt

seeds = int(input())
side = isqrt(seeds)
# Every bed has a side of at most the square root. Those with two are counted twice.
print(2 * sum(seeds // rows for rows in range(1, side + 1)) - side * side)

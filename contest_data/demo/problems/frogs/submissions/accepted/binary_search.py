# Search for the first second by which k croaks were heard. To count them, add
# the croaks of single frogs, take away those of pairs, add those of triples...
from math import lcm

n, k = map(int, input().split())
periods = list(map(int, input().split()))

groups = []
for period in periods:
    groups += [(lcm(step, period), -sign) for step, sign in groups]
    groups.append((period, 1))

awake, asleep = 0, k * min(periods)
while asleep - awake > 1:
    middle = (awake + asleep) // 2
    if sum(sign * (middle // step) for step, sign in groups) >= k:
        asleep = middle
    else:
        awake = middle
print(asleep)

# Wrong: frogs that croak in the same second are counted once each.
n, k = map(int, input().split())
periods = list(map(int, input().split()))

awake, asleep = 0, k * min(periods)
while asleep - awake > 1:
    middle = (awake + asleep) // 2
    if sum(middle // period for period in periods) >= k:
        asleep = middle
    else:
        awake = middle
print(asleep)

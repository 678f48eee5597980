# Wrong: she spends longer on the slow stretches, so they should weigh more.
speeds = [int(input().split()[1]) for _ in range(int(input()))]
print(sum(speeds) / len(speeds))

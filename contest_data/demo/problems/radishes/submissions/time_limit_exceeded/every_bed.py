# Too slow from subtask 2 on: it tries every pair of sides.
seeds = int(input())
sides = range(1, seeds + 1)
print(sum(rows * length <= seeds for rows in sides for length in sides))

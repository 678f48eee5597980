# Wrong: adds a ride for the last few ducklings even when none are left.
ducklings, places = map(int, input().split())
print(ducklings // places + 1)

ducklings, places = map(int, input().split())
# A ride that is not full still counts, so round up.
print((ducklings + places - 1) // places)

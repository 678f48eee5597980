name: Radish Beds
limits:
  time_limit: 1
  memory: 256
subtasks:
  - {points: 20, tests: 1-*}
  - {points: 30, tests: 2-*, needs: 1}
  - {points: 50, tests: 3-*, needs: 2}

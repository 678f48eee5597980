name: Three
limits: {time_limit: 2}
subtasks:
  - {points: 30, tests: "1"}
  - {points: 40, tests: "2"}
  - {points: 30, tests: "3"}

# Only `name` is required. To use another key, remove the # before it.
# `agon check` on this folder reports any mistake.
name: My Contest

# In this machine's time zone. Without it, the jury starts the contest.
# start_time: 2030-05-17 09:00:00

# Also written as 5h or 90m.
duration: 5:00:00

# For this long before the end, teams see no new results of their rivals.
# Without it, the standings never freeze.
# scoreboard_freeze_duration: 1:00:00

# The keys below are shown with their defaults.

# Most problems solved wins, then least penalty time.
# scoring: icpc

# Minutes added for each rejected run on a problem that the team then solves.
# penalty_time: 20

# Whether a run that does not compile counts as rejected.
# compile_error_penalty: false

# How times become minutes: floor, ceil, nearest or sum_then_floor.
# time_rounding: floor

# Of equal teams, the one whose last solve came first wins; `none` shares the rank.
# tie_break: last_solve

# The most runs that one team may send in a minute.
# runs_per_minute: 10

# The encoding of teams.csv, such as windows-1251.
# encoding: utf-8

# Teams may use every language that the testers have, unless you list some.
# languages: [c, cpp, java, python3]

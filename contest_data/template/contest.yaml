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

# icpc: most problems solved wins, then least penalty time.
# ioi: points by subtasks. kirov: points, less some for each earlier attempt.
# olympiad: only samples during the round, and points after it.
# runtime: most cases passed, then least time.
# scoring: icpc

# Minutes added for each rejected run on a problem that the team then solves.
# penalty_time: 20

# Whether a run that does not compile counts as rejected.
# compile_error_penalty: false

# How times become minutes: floor, ceil, nearest or sum_then_floor.
# time_rounding: floor

# Of equal teams, the one whose last solve came first wins; `none` shares the rank.
# tie_break: last_solve

# Under ioi, what a problem scores: best_subtasks over all runs, the best run, or the last.
# score_mode: best_subtasks

# Under kirov, the points taken for each earlier attempt.
# attempt_penalty: 1

# What a team sees of its run's tests: every_test, first_failure or none.
# feedback: every_test

# How many ranks get each medal, and how many of each group in teams.csv win.
# gold_medals: 0
# silver_medals: 0
# bronze_medals: 0
# group_winners: 1

# The most runs that one team may send in a minute.
# runs_per_minute: 10

# The encoding of teams.csv, such as windows-1251.
# encoding: utf-8

# Teams may send any number of runs for a problem, unless you set a limit.
# runs_per_problem: 50

# Teams may use every language that the testers have, unless you list some.
# languages: [c, cpp, java, python3]

# Free tries on the samples or on a team's own input, in a minute. 0 turns them off.
# tries_per_minute: 6

# Whether a judge confirms each verdict before the team sees it.
# human_judging: false

# Whether a team may log in only from the machine that it used first.
# bind_seats: false

# Teams can print once there is a command. It reads the page from its standard input.
# print_command: lp -d {room}

# What general questions can be about, and the answers that judges have ready.
# categories: [General, Technical]
# stock_answers: [Yes., No., Read the statement., No comment.]

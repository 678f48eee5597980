# To add a problem, copy this folder. Each test is tests/NAME.in with tests/NAME.ans,
# and teams see those named sample*. `agon verify` judges the solutions in submissions/.
name: Sum of Two
limits:
  time_limit: 1 # seconds
  memory: 256 # MiB

# Outputs are compared word by word, ignoring spacing and letter case.
# To accept numbers that are close enough:
# validator_flags: float_tolerance 1e-6

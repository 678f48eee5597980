name: Restless Mole
type: interactive
limits:
  time_limit: 1
  memory: 256
checker_protocol: icpc

name: Agon Demo Cup
duration: 1:00:00
scoreboard_freeze_duration: 0:10:00
runs_per_minute: 60

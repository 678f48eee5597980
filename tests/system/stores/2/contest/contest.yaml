name: Old Cup
duration: 5h
human_judging: yes
languages: [c, python3]

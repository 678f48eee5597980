name: Old Olympiad
duration: 5h
scoring: ioi
languages: [python3]

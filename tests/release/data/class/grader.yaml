format: 1
problems: [problems]
compare: exact
seed: 1

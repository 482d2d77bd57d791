# Settings for every run, and the folders of your own problems.
problems: [problems]
compare: exact

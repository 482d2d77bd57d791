title: A wallet class
limits: { time: 1s, memory: 256MB }

# It has to pass every test, so a mistake in the tests never costs a student.
reference: wallet.py

# unittest, pytest, JUnit, or any program that writes TAP or JUnit XML. Each test earns a share of its group's points.
groups:
  - { name: basics, points: 60, unit_tests: test_basics.py }
  - { name: refusals, points: 40, unit_tests: test_refusals.py, hidden: true }

# Files of yours that every submission is built with:
#
# provide: [money.py]

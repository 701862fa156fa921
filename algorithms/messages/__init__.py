"""The sentences of the log and the reports: summaries, warnings and refusals.

`wording.py` and `units.py` print the numbers in them.
"""

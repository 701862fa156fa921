"""The solvers. `choice.py` picks one for a problem, and `series.py` runs it for each count."""

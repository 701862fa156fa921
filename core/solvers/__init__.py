"""The solvers. Each places centers for one family of problems."""

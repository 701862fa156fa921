"""The steps that the algorithms' runs are made of: read, solve, analyse, write and report.

These modules need SciPy, so an algorithm imports them only in `define_task`. That also loads all
the code that the run needs, so it can finish even if the plugin is unloaded meanwhile.
"""

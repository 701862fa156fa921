"""The most demand covered and the shortest longest trip, under capacity. `solver` has the steps.

Both aims turn on a *limit* to the length of a trip. The first is given one; the second seeks it.
"""

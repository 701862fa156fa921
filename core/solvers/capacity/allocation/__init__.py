"""Giving rows to centers that stand still and can fill up. `solver` has the steps.

`transportation` holds the data, in which a *dummy* center takes the rows that are not served.
These modules see only costs, loads and capacities, and know nothing of where centers stand.
"""

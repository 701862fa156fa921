"""The p-center problem: centers for the shortest longest trip.

A *plan* is an array with one entry for each center that is chosen: a column of a table, or the
coordinates of a free center. A center's index in that array is its *slot*. The *critical* places
are the few that a search looks at, because an earlier plan left them too far from a center.
"""

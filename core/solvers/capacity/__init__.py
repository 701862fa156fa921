"""The single-source capacitated location problem.

Open the centers and give each row whole to one of them, so that the sum of weight × cost and the
opening costs is least, and no center's loads exceed its capacity.

- `solver` and `series` are the entry points, for one count of new centers and for several.
- `anywhere` and `on_sites` supply the costs through a `Mover`, and `rows` prepares the demand for
  both. The modules that they call see only costs, never coordinates.
- `placement` holds the whole search, which moves centers by `multi_source` and `single_source`.
- `allocation/` gives the rows to centers that stand still.
- `limits/` goes on from there for the most demand covered and the shortest longest trip.
- `stages` serves the build order, and `overflow` and `islands` refuse what cannot fit.
- `enumeration` solves small cases to optimality.
"""

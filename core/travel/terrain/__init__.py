"""Travel over a friction surface. `grid` makes a graph of it, and `travel` measures trips on that.

- *Friction* is the time that it takes to cross one unit of length.
- A *cell* is one of the raster's here, and not a group of places. A usable one is a *node*.
- A *step* joins the middles of two cells that share a side or a corner. It costs its length times
  the mean friction of the two, as in gdistance and scikit-image's `MCP_Geometric`.
- *Grid coordinates* are a column and a row with fractions. A cell's middle is at a half.
"""

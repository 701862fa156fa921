"""Travel by road. `building` makes a graph of the lines, and `network` measures trips on it.

- A *segment* is the straight part of a line between two vertices.
- An *edge* is a chain of segments between two *nodes*, and is drawn from its *tail* to its *head*.
- An *arc* is an edge in one direction, as Dijkstra's algorithm searches it.
- A *pace* is the cost of a unit of length: 1 for the shortest route, or else 1 / speed.
- An *offset* is a length along an edge from its tail.
- A *leg* is the straight way between a point and the position on a road that it is snapped to.
"""

"""Travel by road: lines become a graph, points become spots on it, and Dijkstra joins them."""

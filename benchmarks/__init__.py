"""Benchmarks against peers and known optima. `scripts/bench` runs them."""

"""The engine that chooses among sites. It sees costs, never coordinates."""

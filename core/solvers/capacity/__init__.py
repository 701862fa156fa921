"""Who goes where when centers fill up. It sees costs, never coordinates."""

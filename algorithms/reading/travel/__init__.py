"""Reading roads and travel matrices, and building the core's problem for each kind of travel."""

"""What joins every algorithm to Processing: its base class, its run, and how it refuses."""

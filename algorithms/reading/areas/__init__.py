"""Reading the allowed and the excluded area for new centers, and the barriers to travel."""

"""The report's map: a picture of the inputs, with the centers and their names drawn over it."""

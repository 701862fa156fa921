"""One module for each kind of question. Each reads, solves and writes."""

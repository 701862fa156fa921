"""The sentences of the log and the reports: summaries, warnings and refusals."""

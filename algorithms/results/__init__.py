"""What a run found, in the form that the log, the layers and the report share."""

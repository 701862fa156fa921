"""One way of writing aside and putting in place for each kind of store."""

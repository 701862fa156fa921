"""The parameters and outputs that the algorithms share. Their ids are a public contract."""

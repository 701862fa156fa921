"""Turns results into layers. Every output goes through `Outputs`, which saves all or none."""

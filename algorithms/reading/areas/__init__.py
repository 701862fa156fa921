"""Reading the allowed and the excluded area, which limit where new centers may stand."""

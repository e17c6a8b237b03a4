"""Recording takes into a data set."""

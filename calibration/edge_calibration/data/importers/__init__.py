"""Public data sets, as their publishers lay them out, listed in a `clips.csv`."""

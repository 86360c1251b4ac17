"""Each folder here is one feature, which the core and the other features work without."""

"""Friends, and which of them are online."""

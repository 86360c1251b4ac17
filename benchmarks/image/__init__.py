"""Build the Dockerfile, and play in it."""

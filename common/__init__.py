"""Plumbing that every app uses. It knows nothing of clubs or games."""

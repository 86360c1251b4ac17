"""Plumbing that every app uses. It has no models, and knows nothing of clubs or games."""

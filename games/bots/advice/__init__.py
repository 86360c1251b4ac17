"""The expert's hints and reviews, with their reasons."""

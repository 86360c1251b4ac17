"""A position as a person writes it down, checked and turned into the view that a bot gets."""

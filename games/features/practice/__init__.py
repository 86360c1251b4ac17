"""Practice: solo games on chosen deals, playing a hand again, undo, and the lessons."""

"""What `spades-api demo` fills an empty database with."""

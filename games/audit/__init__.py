"""Check a log or a record with nothing but the engine: no Django and no database."""

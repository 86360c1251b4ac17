"""Play many tables through real faults, and check that nothing was lost or stalled."""

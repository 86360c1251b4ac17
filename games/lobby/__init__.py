"""Getting people to a table: codes, invites and rematches."""

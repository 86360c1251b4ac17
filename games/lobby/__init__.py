"""Getting people to a table: invites and rematches."""

"""What is done to an account and reaches into its games: erasing, exporting and pruning."""

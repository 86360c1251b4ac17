"""What the settings are made from. The command line reads it before they are loaded."""

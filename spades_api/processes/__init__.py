"""Starting, watching and stopping the web, worker and sweeper processes."""

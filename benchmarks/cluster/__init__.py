"""The layout of docs/deployment.md on one machine, and the faults that it must outlive."""

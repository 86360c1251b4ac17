"""The Django project: settings, routing, errors, health, and the processes that run it."""

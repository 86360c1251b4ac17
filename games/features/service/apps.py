from django.apps import AppConfig


class ServiceConfig(AppConfig):
    name = "games.features.service"
    verbose_name = "Backend"  # the admin's header is ordered by this, and games should come first

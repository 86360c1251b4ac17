from django.apps import AppConfig


class WebhooksConfig(AppConfig):
    name = "games.features.webhooks"
    verbose_name = "Backend"  # the admin's header is ordered by this, and games should come first

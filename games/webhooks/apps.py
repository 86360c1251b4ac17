from django.apps import AppConfig


class WebhooksConfig(AppConfig):
    name = "games.webhooks"
    verbose_name = "Backend"  # the admin's header is ordered by this, and games should come first

    def ready(self) -> None:
        from games.hooks import FEATURES
        from games.webhooks.feature import Webhooks

        FEATURES.append(Webhooks())

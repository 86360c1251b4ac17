from django.apps import AppConfig


class WebhooksConfig(AppConfig):
    name = "games.webhooks"

    def ready(self) -> None:
        from games.services.features import FEATURES
        from games.webhooks.feature import Webhooks

        FEATURES.append(Webhooks())

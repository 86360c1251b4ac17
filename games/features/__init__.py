"""Each folder here is one feature, which the core and the other features work without."""

from django.apps import AppConfig, apps


def installed() -> list[AppConfig]:
    return [app for app in apps.get_app_configs() if app.name.startswith(f"{__name__}.")]

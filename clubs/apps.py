from django.apps import AppConfig


class ClubsConfig(AppConfig):
    name = "clubs"

    def ready(self) -> None:
        from clubs.accounts.mail import MailCarrier
        from common.jobs.outbox import CARRIERS

        CARRIERS.append(MailCarrier())

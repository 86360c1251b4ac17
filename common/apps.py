from django.apps import AppConfig


class CommonConfig(AppConfig):
    name = "common"

    def ready(self) -> None:
        from common.jobs.outbox import Outbox
        from common.jobs.runner import JOBS, Job

        JOBS.append(Job(Outbox().do_round))

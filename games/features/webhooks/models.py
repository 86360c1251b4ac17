"""Webhooks, the messages that are owed to them, and each attempt to deliver one."""

import secrets
from base64 import b64encode
from datetime import datetime
from urllib.parse import urlsplit
from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.utils import timezone

from common.jobs.outbox import Outgoing

GIVEN_UP = Q(due_at=None, delivered_at=None)
FAILING = Q(due_at__isnull=False, failures__gt=0)


def new_secret() -> str:
    return f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"


class Webhook(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    url = models.TextField("URL")  # it may hold a password or a token, so it is never logged
    secret = models.CharField(max_length=64, default=new_secret, editable=False)
    #: Each secret that was rotated out, with the time in ISO 8601 until which it still signs.
    old_secrets = models.JSONField(default=dict, editable=False)
    types = models.JSONField(default=list)  # empty for all, those of later versions included
    on_since = models.DateTimeField(null=True)  # null while switched off
    rests_until = models.DateTimeField(null=True, editable=False)  # set when its receiver is busy
    gone_at = models.DateTimeField(null=True, editable=False)  # set while a 410 keeps it off
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        ordering = ("created_at",)

    def __str__(self) -> str:
        return f"Webhook {str(self.id)[:8]}"

    def takes(self, kind: str) -> bool:
        return not self.types or kind in self.types

    @property
    def is_resting(self) -> bool:
        return self.rests_until is not None and timezone.now() < self.rests_until

    def still_signing(self) -> dict[str, datetime]:
        """The old secrets whose time has not run out, and when it does."""
        ends = {secret: datetime.fromisoformat(end) for secret, end in self.old_secrets.items()}
        return {secret: end for secret, end in ends.items() if timezone.now() < end}

    @property
    def shown_url(self) -> str:
        """Without its user and password."""
        parts = urlsplit(self.url)
        _, at, host = parts.netloc.rpartition("@")
        return parts._replace(netloc=f"***@{host}").geturl() if at else self.url


class Message(Outgoing):
    """One thing to tell one webhook. Its id is the `webhook-id` of every attempt."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    # With a constraint, removing a webhook would fail a move that was storing a message for it.
    webhook = models.ForeignKey(Webhook, models.DO_NOTHING, db_constraint=False)
    type = models.CharField(max_length=32)
    body = models.TextField()
    #: Of a message that many may try to store, so that only one does.
    once_key = models.UUIDField(null=True, unique=True)
    created_at = models.DateTimeField(db_index=True)
    delivered_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        verbose_name = "webhook message"
        default_permissions = ()
        indexes = [
            models.Index(
                fields=["webhook", "due_at"], condition=Q(due_at__isnull=False), name="messages_due"
            ),
            models.Index(fields=["webhook"], condition=GIVEN_UP, name="messages_given_up"),
            models.Index(fields=["webhook"], condition=FAILING, name="messages_failing"),
        ]

    def __str__(self) -> str:
        return f"Message {str(self.id)[:8]}"


class Attempt(models.Model):
    message = models.ForeignKey(Message, models.CASCADE, related_name="attempts")
    at = models.DateTimeField()
    millis = models.IntegerField()
    status = models.IntegerField(null=True)  # of the answer, if there was one
    error = models.CharField(max_length=200, blank=True)  # why there was none

    class Meta:
        default_permissions = ()
        ordering = ("at", "pk")

    def __str__(self) -> str:
        return self.error or f"HTTP {self.status}"

    @property
    def delivered(self) -> bool:
        return self.status is not None and 200 <= self.status < 300

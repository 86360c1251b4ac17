"""Who plays: players, their devices' tokens, and their clubs."""

from typing import Any, ClassVar
from uuid import UUID, uuid4

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from common.api.fields import NAME_LENGTH
from common.jobs.outbox import Outgoing
from common.models import HistoryEntry

NOTE_LENGTH = 500
EMAIL_LENGTH = 254
CLAIM_LENGTH = 255
METADATA_BYTES = 1024

GUESTS = models.Q(username=None, from_identity=False, erased_at=None)
KEY_LENGTH = 255

# ASCII alone, so that no two usernames look alike and every database folds their case alike.
validate_username = RegexValidator(
    r"\A[A-Za-z0-9_.@+-]+\Z", "A username holds only the letters A to Z, digits and _ . @ + -"
)


def tag_of(player_id: UUID | str) -> str:
    """Four characters that tell two players of one name apart."""
    return str(player_id)[:4].upper()


def not_suspended(through: str = "") -> models.Q:
    """`through` leads to the player from another row, as in `player__`."""
    never, until = f"{through}suspended_at", f"{through}suspended_until__lte"
    return models.Q((never, None)) | models.Q((until, timezone.now()))


class PlayerManager(BaseUserManager["Player"]):
    def get_by_natural_key(self, username: str | None) -> "Player":
        return self.alias(folded=Lower("username")).get(folded=(username or "").lower())

    def create_superuser(self, username: str, password: str | None = None, **more: Any) -> "Player":
        player = self.model(
            username=username, display_name=username, is_staff=True, is_superuser=True, **more
        )
        player.set_password(password)
        player.save(using=self._db)
        return player


class Player(AbstractBaseUser, PermissionsMixin):
    """A guest has neither a username nor an identity.

    An erased player is a nameless tombstone that old games point to.
    """

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    username = models.CharField(  # noqa: DJ001 - null, because many guests have none
        max_length=NAME_LENGTH, unique=True, null=True, validators=[validate_username]
    )
    display_name = models.CharField(max_length=NAME_LENGTH)
    email = models.CharField(  # noqa: DJ001 - as above. Confirmed, and normalised
        max_length=EMAIL_LENGTH, unique=True, null=True, editable=False
    )
    external_id = models.CharField(  # noqa: DJ001 - as above. The operator's own id for them
        max_length=CLAIM_LENGTH, unique=True, null=True, editable=False
    )
    # A JSON object that only the operator writes. As text, since PostgreSQL's JSON refuses a NUL.
    metadata = models.TextField(default="{}", db_default="{}", editable=False)
    name_locked = models.BooleanField(default=False, db_default=False, editable=False)
    suspended_at = models.DateTimeField(null=True, editable=False)
    suspended_until = models.DateTimeField(null=True, editable=False)  # null for no end
    suspension_reason = models.TextField(blank=True, db_default="", editable=False)
    # Registered by an identity or the operator, and so perhaps with no username, password or email.
    from_identity = models.BooleanField(default=False, db_default=False, editable=False)
    is_active = models.BooleanField("active", default=True)
    is_staff = models.BooleanField("staff", default=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    # Their last visit, to within an hour. Null stands for `created_at`.
    seen_at = models.DateTimeField(null=True, editable=False)
    signed_out_at = models.DateTimeField(null=True, editable=False)  # everywhere, last
    erased_at = models.DateTimeField(null=True, editable=False)

    objects: ClassVar[PlayerManager] = PlayerManager()

    USERNAME_FIELD = "username"

    class Meta:
        indexes = [models.Index(fields=["created_at", "id"], name="players_by_age")]
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="username_in_any_case",
                violation_error_message="That username is taken.",
            )
        ]

    def __str__(self) -> str:
        return self.display_name or "Erased player"

    @property
    def guest(self) -> bool:
        return self.username is None and not self.from_identity

    @property
    def suspended(self) -> bool:
        until = self.suspended_until
        return self.suspended_at is not None and (until is None or timezone.now() < until)


class TokenQuerySet(models.QuerySet["Token"]):
    def unexpired(self) -> "TokenQuerySet":
        return self.exclude(expires_at__lte=timezone.now())


class Token(models.Model):
    """One device's sign-in. Only a hash of the secret is kept."""

    digest = models.CharField(primary_key=True, max_length=64)
    public_id = models.UUIDField(default=uuid4, editable=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="tokens")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)  # only one that the operator asked for expires

    objects = TokenQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Token of {self.created_at:%Y-%m-%d}"


class Repeatable(models.Model):
    """The `Idempotency-Key` of a request that has been carried out."""

    key = models.CharField(max_length=KEY_LENGTH)
    request_digest = models.CharField(max_length=64)
    made = models.UUIDField(null=True)  # the id of what it made, if anything
    expires_at = models.DateTimeField(null=True)  # when it may be pruned, if ever

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"Key of {self.made}"


class IdempotencyKey(Repeatable):
    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["player", "key"], name="one_use_a_key")]


class Identity(models.Model):
    """An account at an identity provider, which signs in as `player`."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="identities")
    issuer = models.CharField(max_length=CLAIM_LENGTH)
    subject = models.CharField(max_length=CLAIM_LENGTH)
    # Linked with the password, or with an identity that was. A reset by mail removes it.
    by_password = models.BooleanField(default=False, db_default=False, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_identity")]

    def __str__(self) -> str:
        return f"Identity at {self.issuer}"


class SeenToken(models.Model):
    """An identity token that has been used. Its `iat` may be missing, or by a fast clock."""

    identity = models.ForeignKey(Identity, models.CASCADE, related_name="seen_tokens")
    digest = models.CharField(max_length=64)
    expires = models.BigIntegerField()  # its `exp`
    revoked = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Token of identity {self.identity_id}"


class Purpose(models.TextChoices):
    CONFIRM = "confirm"
    RESET = "reset"
    #: A reset whose code staff pass on, with no mail.
    LINK = "link"
    #: To an address that the account no longer has, with no code.
    NOTICE = "notice"


class MailCode(Outgoing):
    """A mail that was asked for, and once it is sent, a hash of its code."""

    purpose = models.CharField(max_length=8, choices=Purpose)
    # Null for a reset of an unknown address, which is stored only to take as long.
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="mail_codes")
    email = models.CharField(
        max_length=EMAIL_LENGTH, blank=True
    )  # the address to confirm or to tell
    # A hash of the password's hash and the email, so that any change of either voids the code.
    credentials = models.CharField(max_length=64, blank=True)
    digest = models.CharField(max_length=64, blank=True, db_index=True)
    expires_at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["due_at"], name="mails_due")]

    def __str__(self) -> str:
        return f"Code to {self.purpose}"


class FailedMail(models.Model):
    """One try that the mail server did not take. It names nobody."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    at = models.DateTimeField(default=timezone.now, db_index=True)
    purpose = models.CharField(max_length=8, choices=Purpose)
    cause = models.TextField()
    given_up = models.BooleanField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Failed mail {str(self.id)[:8]}"


class Club(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    name = models.CharField(max_length=NAME_LENGTH)
    join_code = models.CharField(max_length=16, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    archived_at = models.DateTimeField(null=True, editable=False)

    def __str__(self) -> str:
        return self.name


class Role(models.TextChoices):
    """Each role has the powers of those before it."""

    MEMBER = "member"
    ADMIN = "admin"
    OWNER = "owner"


class MembershipQuerySet(models.QuerySet["Membership"]):
    def current(self) -> "MembershipQuerySet":
        """An archived club keeps its list of members, but grants them nothing."""
        return self.filter(club__archived_at=None)


class Membership(models.Model):
    club = models.ForeignKey(Club, models.PROTECT, related_name="memberships", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=8, choices=Role, default=Role.MEMBER)
    joined_at = models.DateTimeField(default=timezone.now, editable=False)

    objects = MembershipQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "player"], name="one_membership")]

    def __str__(self) -> str:
        return f"{self.player} ({self.role})"

    def at_least(self, role: str) -> bool:
        return Role.values.index(self.role) >= Role.values.index(role)


class Ban(models.Model):
    club = models.ForeignKey(Club, models.PROTECT, related_name="bans", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="bans")
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "player"], name="one_ban")]

    def __str__(self) -> str:
        return f"{self.player} (banned)"


class Trace(models.Model):
    """A keyed hash of a way in that `player` had under a ban, or else under their suspension."""

    digest = models.CharField(max_length=64, db_index=True)
    player = models.ForeignKey(Player, models.CASCADE, related_name="traces")
    ban = models.ForeignKey(Ban, models.CASCADE, null=True, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Trace of player {self.player_id}"


class BarredWord(models.Model):
    """No new name may have it as a word."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    word = models.CharField(max_length=NAME_LENGTH, unique=True)

    def __str__(self) -> str:
        return self.word


class Block(models.Model):
    """`player` wants nothing to do with `blocked`. It keeps the two apart both ways."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="blocks", db_index=False)
    blocked = models.ForeignKey(Player, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["player", "blocked"], name="one_block")]

    def __str__(self) -> str:
        return f"{self.blocked} (blocked)"


class Reason(models.TextChoices):
    NAME = "name"
    CHEATING = "cheating"
    QUITTING = "quitting"
    ABUSE = "abuse"


class Outcome(models.TextChoices):
    OPEN = "open"
    DISMISSED = "dismissed"
    CLOSED = "closed", "Closed by a key"
    VOIDED = "voided", "Game made void"
    NAME_LOCKED = "name_locked", "Name locked"
    NAME_RESET = "name_reset", "Name reset"
    SUSPENDED = "suspended", "Player suspended"
    ERASED = "erased", "Player erased"


class Report(models.Model):
    """What `reporter` told staff about `player`."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    reporter = models.ForeignKey(Player, models.PROTECT, related_name="reports_made")
    player = models.ForeignKey(Player, models.PROTECT, related_name="reports")
    name = models.CharField("name at the time", max_length=NAME_LENGTH, blank=True)
    reason = models.CharField(max_length=16, choices=Reason)
    game_id = models.UUIDField(null=True)  # no foreign key, as this app knows nothing of games
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    outcome = models.CharField(max_length=16, choices=Outcome, default=Outcome.OPEN)
    closed_at = models.DateTimeField(null=True, editable=False)
    closing_note = models.TextField(blank=True, db_default="")

    class Meta:
        default_permissions = ("view", "change")
        indexes = [models.Index(fields=["outcome", "created_at"], name="queue_of_reports")]

    def __str__(self) -> str:
        return f"Report {str(self.id)[:8]}"


class ClubChange(models.Model):
    """A change that a member made, or that followed from the rules. Staff's are StaffActions."""

    club = models.ForeignKey(Club, models.PROTECT, related_name="changes")
    at = models.DateTimeField(default=timezone.now)
    by = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)
    words = models.TextField()  # with players by id, so that an erased name is gone

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.words


class StaffAction(HistoryEntry):
    """The staff history, under the name that its list has."""

    class Meta:
        proxy = True
        default_permissions = ()

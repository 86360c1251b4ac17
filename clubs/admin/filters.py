"""The filter of a list by club."""

from typing import Any

from django.db.models import Count, Q
from django.http import HttpRequest

from clubs.models import Club
from common.admin.base import as_id
from common.admin.filters import FixedFilter


class ClubFilter(FixedFilter):
    """Offers the biggest clubs. Any other is reached from its own page."""

    title = parameter_name = "club"
    MOST = 25

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        biggest = Club.objects.alias(size=Count("memberships")).order_by("-size", "pk")
        clubs: set[Club] = set(biggest[: self.MOST])
        if chosen := as_id(self.value() or ""):
            clubs.update(Club.objects.filter(pk=chosen))
        self.options = {
            str(club.pk): (f"{club} (archived)" if club.archived_at else club.name, Q(club=club))
            for club in sorted(clubs, key=lambda club: club.name.casefold())
        }
        if model_admin.opts.get_field("club").null:
            self.options["none"] = ("No club", Q(club=None))
        return super().lookups(request, model_admin)

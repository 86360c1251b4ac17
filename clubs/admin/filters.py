"""List filters whose values come from a fixed set, or are a club's id."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest

from clubs.admin.base import as_id
from clubs.models import Club


class FixedFilter(admin.SimpleListFilter):
    #: For each value in the URL, its label and the rows that it keeps.
    options: dict[str, tuple[str, Q]]

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(value, label) for value, (label, _) in self.options.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        value = self.value()
        if value is None:
            return queryset
        if value not in self.options:
            raise IncorrectLookupParameters(value)
        return self.keep(queryset, value)

    def keep(self, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        return queryset.filter(self.options[value][1])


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
            str(club.pk): (club.name, Q(club=club))
            for club in sorted(clubs, key=lambda club: club.name.casefold())
        }
        if model_admin.opts.get_field("club").null:
            self.options["none"] = ("No club", Q(club=None))
        return super().lookups(request, model_admin)

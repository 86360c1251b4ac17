"""The admin's own login and password pages, held to the API's rules."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.forms import AdminAuthenticationForm, AdminPasswordChangeForm
from django.contrib.auth.views import PasswordChangeView
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from clubs.accounts import accounts
from common import limits
from common.api.base import client_address
from common.problems import Problem


class LoginForm(AdminAuthenticationForm):
    retry_after: int | None = None

    def clean(self) -> dict[str, Any]:
        assert self.request is not None
        username, password = (self.cleaned_data.get(name, "") for name in ("username", "password"))
        with _as_form_error(self):
            limits.spend_login(client_address(self.request), username)
            if not (username and password):
                return self.cleaned_data
            player = accounts.authenticate(username=username, password=password)
        if player is None:
            raise self.get_invalid_login_error()
        if not player.is_staff:
            raise forms.ValidationError("The password is right, but this account is not staff.")
        with _as_form_error(self):
            accounts.refuse_if_suspended(player)
        self.user_cache = player
        return self.cleaned_data


class OwnPasswordForm(AdminPasswordChangeForm):
    user: Any
    retry_after: int | None = None

    def clean_old_password(self) -> str:
        with _as_form_error(self):
            limits.PASSWORD_TRIES.spend(self.user.pk)
        return super().clean_old_password()

    def save(self, commit: bool = True) -> Any:
        hashed = accounts.hash_new_password(self.cleaned_data["new_password1"], field="password")
        accounts.set_password(player=self.user, hashed=hashed)
        return self.user


@contextmanager
def _as_form_error(form: LoginForm | OwnPasswordForm) -> Iterator[None]:
    try:
        yield
    except Problem as refusal:
        form.retry_after = refusal.retry_after
        raise forms.ValidationError(str(refusal.detail)) from None


def with_429(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def answer(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        response = view(request, *args, **kwargs)
        form = getattr(response, "context_data", {}).get("form")
        if form and form.retry_after:
            response.status_code, response["Retry-After"] = 429, form.retry_after
        return response

    return answer


def change_own_password(request: HttpRequest) -> Any:
    return PasswordChangeView.as_view(
        form_class=OwnPasswordForm,
        success_url=reverse("admin:password_change_done"),
        extra_context=admin.site.each_context(request),
    )(request)

"""A real Chromium for tests."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

# The first has no window of its own to draw, and so takes far less CPU.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_FEATURES_OFF = [
    # The address bar's pop-ups cost two seconds of CPU in every new context.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    # Our flag replaces Playwright's own, so these repeat what it turns off for quiet, steady runs.
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
]
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    f"--disable-features={','.join(_FEATURES_OFF)}",
]


@contextmanager
def chromium():
    """The Chromium on PATH as a Playwright `Browser`; without one the test is skipped.

    Playwright keeps an event loop running in this thread, and Django's ORM refuses to work beside
    one. So hold this for a module at most, never for the session.
    """
    program = next(filter(None, map(shutil.which, _NAMES)), None)
    if program is None:
        pytest.skip("Browser tests need Chromium on PATH (Debian: apt install chromium).")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET)
        try:
            yield browser
        finally:
            browser.close()

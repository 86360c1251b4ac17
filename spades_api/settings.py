"""Django's settings. What a deployment may change comes from the environment."""

from corsheaders.defaults import default_headers

from common import clock
from common import environment as env
from spades_api.configuration import accounts, logs, sentry, stores

clock.install()  # before any model takes `timezone.now` as a default

# What a deployment sets

PRODUCTION = env.is_production()
if PRODUCTION:
    # No count of proxies is safe to guess: with too few all players share one address and its
    # limits, and with too many a caller chooses their own.
    env.require(
        "SPADES_SECRET_KEY",
        "SPADES_ALLOWED_HOSTS",
        "SPADES_PROXY_COUNT",
        "DATABASE_URL",
        "REDIS_URL",
    )
    env.secret("SPADES_SECRET_KEY", length=50)

SECRET_KEY = env.text("SPADES_SECRET_KEY") or env.kept_secret_key()
ALLOWED_HOSTS = env.hosts("SPADES_ALLOWED_HOSTS") or [".localhost", "127.0.0.1", "[::1]"]
DATABASES = {"default": stores.database(production=PRODUCTION)}
if not env.text("DATABASE_URL"):
    env.make_data_dir()
REDIS_URL = stores.redis_url("REDIS_URL")
LIMITS_REDIS_URL = stores.redis_url("SPADES_LIMITS_REDIS_URL")
LIVE_REDIS_URL = stores.redis_url("SPADES_LIVE_REDIS_URL")
INVITE_SECONDS = env.number("SPADES_INVITE_SECONDS", 300, least=1, most=86_400)
RATE_LIMITS = env.choice("SPADES_RATE_LIMITS", "on", "off") == "on"
LIMITS = env.limits("SPADES_LIMITS")
PROXY_COUNT = env.number("SPADES_PROXY_COUNT", 0, least=0, most=10)
METRICS_TOKEN = env.secret("SPADES_METRICS_TOKEN", length=16)
ADMIN_IS_ON = env.choice("SPADES_ADMIN", "on", "off") == "on"

SIGN_IN = accounts.ways_in()
OIDC_PROVIDERS = accounts.providers()
PUBLIC_URL = accounts.public_url()
_mail = accounts.mail()
globals().update(_mail)
MAIL_IS_ON = bool(_mail)
EMAIL_TIMEOUT = 60  # a server may check a mail at length before it accepts it

_log_format = env.choice("SPADES_LOG_FORMAT", "json" if PRODUCTION else "text", "json", "text")
_log_level = env.choice(
    "SPADES_LOG_LEVEL", "info" if PRODUCTION else "warning", "info", "warning", "error"
).upper()

_cors_origins = env.origins("SPADES_CORS_ORIGINS")
CORS_ALLOW_ALL_ORIGINS = "*" in _cors_origins
CORS_ALLOWED_ORIGINS = [origin for origin in _cors_origins if origin != "*"]
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_HEADERS = (
    *default_headers,
    "idempotency-key",
    "last-event-id",
    "if-none-match",
    "prefer",
)
CORS_EXPOSE_HEADERS = (
    "ETag",
    "Retry-After",
    "X-Request-ID",
    "X-Revision",
    "Location",
    "Preference-Applied",
)

# TLS ends at a proxy.

if PRODUCTION or PROXY_COUNT:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
if PRODUCTION:
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = env.number("SPADES_HSTS_SECONDS", 30 * 86_400, least=1, most=10**9)
    _hsts_scope = env.choice("SPADES_HSTS_SCOPE", "host", "subdomains", "preload")
    SECURE_HSTS_INCLUDE_SUBDOMAINS = _hsts_scope != "host"
    SECURE_HSTS_PRELOAD = _hsts_scope == "preload"
    if SECURE_HSTS_PRELOAD and SECURE_HSTS_SECONDS < 365 * 86_400:
        raise env.bad("SPADES_HSTS_SCOPE", "preload needs SPADES_HSTS_SECONDS=31536000 or more.")
    # So that the admin's forms work even if the proxy does not pass the scheme on.
    CSRF_TRUSTED_ORIGINS = [
        f"https://{'*' if host.startswith('.') else ''}{host}"
        for host in ALLOWED_HOSTS
        if host != "*"
    ]
    # Redirecting to HTTPS is the proxy's job. Only it knows the scheme for sure, and a wrong
    # guess here would be an endless loop. The other two ask for the widest SPADES_HSTS_SCOPE.
    SILENCED_SYSTEM_CHECKS = ["security.W008", "security.W005", "security.W021"]

# Django

DEBUG = False
ROOT_URLCONF = "spades_api.urls"
APPEND_SLASH = False
TIME_ZONE = "UTC"
USE_I18N = False
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "spades_api",
    "games",
    "games.lobby",
    "games.features.queue",
    "games.features.ratings",
    "games.features.webhooks",
    "games.features.tournaments",
    "games.features.leagues",
    "games.features.friends",
    "games.features.practice",
    "games.features.service",
    "games.browser",
    "clubs",
    "common",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "corsheaders",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "spades_api.http.middleware.observed",
    "django.middleware.security.SecurityMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "spades_api.http.middleware.guarded",
    "spades_api.http.page_middleware.StaticFiles",
    "spades_api.http.page_middleware.Sessions",
    "django.middleware.csrf.CsrfViewMiddleware",
    "spades_api.http.page_middleware.Staff",
    "spades_api.http.page_middleware.Messages",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

# Served straight from the installed apps, so there is no collectstatic step.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "clubs.Player"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]

_log_handlers = {
    "stderr": {"class": "logging.StreamHandler", "formatter": _log_format},
    **sentry.log_handlers(),
}
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {"()": logs.json_formatter},
        "text": {"()": logs.text_formatter},
    },
    "filters": {"errors": {"()": lambda: logs.has_an_error}},
    "handlers": _log_handlers,
    "root": {
        "handlers": [*_log_handlers],
        "level": "ERROR" if _log_level == "ERROR" else "WARNING",
    },
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.request": {"filters": ["errors"]},
        **{ours: {"level": _log_level} for ours in ("spades_api", "games", "clubs", "common")},
    },
}

# The API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["clubs.api.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["common.api.json.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["common.api.json.JsonRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "common.api.json.AlwaysJson",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "spades_api.openapi.schema.RouteSchema",
    "EXCEPTION_HANDLER": "spades_api.http.errors.handle_exception",
    "UNAUTHENTICATED_USER": None,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Spades API",
    "DESCRIPTION": "Play Spades with any mix of people and bots. Start with "
    "`POST /api/v1/auth/guest`, and send its token as `Authorization: Bearer TOKEN`. "
    "Fields, enum values, error codes and event types are open sets: ignore what you do not know.",
    "VERSION": "1",
    "DEFAULT_GENERATOR_CLASS": "spades_api.openapi.published.PublishedGenerator",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"persistAuthorization": True, "validatorUrl": None},
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "COMPONENT_SPLIT_PATCH": False,
    "ENUM_SUFFIX": "",
    "ENUM_NAME_OVERRIDES": {},  # the generator fills it, as features have enums too
}

# Celery. The sweeper sends a lost task again, so there are no results and no retries.

env.drop_celery_variables()
CELERY_BROKER_URL, CELERY_BROKER_USE_SSL = stores.broker()
CELERY_BROKER_TRANSPORT_OPTIONS = (
    # Redis need not track what a worker holds: the sweeper replaces it sooner.
    {"ack_emulation": False, "socket_timeout": 3, "socket_connect_timeout": 1}
    if REDIS_URL
    else {"polling_interval": 0.01}
)
CELERY_BROKER_CHANNEL_ERROR_RETRY = True
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_DEFAULT_QUEUE = "spades"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 0

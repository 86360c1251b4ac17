# To try it on http://localhost:8000 (docs/deployment.md has the rest):
#
#   echo "SPADES_SECRET_KEY=$(openssl rand -hex 32)" >> .env
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 32)" >> .env
#   echo "SPADES_PROXY_COUNT=0" >> .env
#   docker compose up --build

name: spades

x-settings: &settings
  SPADES_ENV: production
  SPADES_SECRET_KEY: ${SPADES_SECRET_KEY:?put a random one in .env, as the top of docker-compose.yml shows}
  SPADES_ALLOWED_HOSTS: ${SPADES_ALLOWED_HOSTS:-localhost,127.0.0.1}
  SPADES_PROXY_COUNT: ${SPADES_PROXY_COUNT:?put in .env how many proxies stand in front, or 0}
  DATABASE_URL: postgres://${RUNTIME_USER:-spades}@postgres:5432/spades
  # Apart from the URL, so that it needs no escaping.
  PGPASSWORD: ${RUNTIME_PASSWORD:-${POSTGRES_PASSWORD:-}}
  REDIS_URL: redis://redis:6379/0
  # Empty means the default.
  SENTRY_DSN: ${SENTRY_DSN:-}
  SENTRY_ENVIRONMENT: ${SENTRY_ENVIRONMENT:-}
  SPADES_ADMIN: ${SPADES_ADMIN:-}
  SPADES_CORS_ORIGINS: ${SPADES_CORS_ORIGINS:-}
  SPADES_DATABASE_WAIT_SECONDS: ${SPADES_DATABASE_WAIT_SECONDS:-}
  SPADES_EMAIL_FROM: ${SPADES_EMAIL_FROM:-}
  SPADES_EMAIL_URL: ${SPADES_EMAIL_URL:-}
  SPADES_HSTS_SCOPE: ${SPADES_HSTS_SCOPE:-}
  SPADES_HSTS_SECONDS: ${SPADES_HSTS_SECONDS:-}
  SPADES_INVITE_SECONDS: ${SPADES_INVITE_SECONDS:-}
  SPADES_LIMITS: ${SPADES_LIMITS:-}
  SPADES_LIMITS_REDIS_URL: ${SPADES_LIMITS_REDIS_URL:-}
  SPADES_LIVE_REDIS_URL: ${SPADES_LIVE_REDIS_URL:-}
  SPADES_LOG_FORMAT: ${SPADES_LOG_FORMAT:-}
  SPADES_LOG_LEVEL: ${SPADES_LOG_LEVEL:-}
  SPADES_METRICS_TOKEN: ${SPADES_METRICS_TOKEN:-}
  SPADES_SIGN_IN: ${SPADES_SIGN_IN:-}
  SPADES_OIDC_PROVIDERS: ${SPADES_OIDC_PROVIDERS:-}
  SPADES_PREPARED_STATEMENTS: ${SPADES_PREPARED_STATEMENTS:-}
  SPADES_NUDGE_SECONDS: ${SPADES_NUDGE_SECONDS:-}
  SPADES_PUBLIC_URL: ${SPADES_PUBLIC_URL:-}
  SPADES_QUEUE_SECONDS: ${SPADES_QUEUE_SECONDS:-}
  SPADES_RATE_LIMITS: ${SPADES_RATE_LIMITS:-}

# Built where it runs, so the expert is compiled for this machine's CPU.
x-build: &build
  context: .
  args: {CPU: ""}

x-part: &part
  build: *build
  environment: *settings
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}
  # A worker is ready while it takes tasks from Redis, and a sweeper while its sweeps finish.
  healthcheck:
    test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)"]
    interval: 10s
    timeout: 5s
    retries: 3
    start_period: 30s

services:
  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: spades
      POSTGRES_DB: spades
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a random one in .env, as the top of docker-compose.yml shows}
    volumes:
      - games:/var/lib/postgresql/data
    restart: unless-stopped
    healthcheck:
      # Over TCP, because while it sets itself up it already answers on its socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, spades]
      interval: 2s
      timeout: 5s
      retries: 30

  redis:
    image: redis:7
    # It holds only ids and rate counts, so nothing is saved and anything may be evicted.
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6379", ping]
      interval: 2s
      timeout: 5s
      retries: 30

  migrate:
    build: *build
    command: [spades-api, migrate, --no-input]
    environment:
      <<: *settings
      DATABASE_URL: postgres://spades@postgres:5432/spades
      PGPASSWORD: ${POSTGRES_PASSWORD:-}
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *part
    command: [spades-api, web, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${WEB_ADDRESS:-127.0.0.1:8000}:8000

  worker:
    <<: *part
    command: [spades-api, worker, --host, 0.0.0.0, --port, "8000"]

  sweeper:
    <<: *part
    command: [spades-api, sweeper, --host, 0.0.0.0, --port, "8000"]

volumes:
  games:

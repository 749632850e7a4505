# docker compose up --scale worker=4          the service, on http://127.0.0.1:8000
# docker compose --profile stanza up stanza   one with the Stanza analyzer, on port 8001

x-tsugiki: &tsugiki
  build:
    context: .
    dockerfile: docker/Dockerfile
  init: true
  restart: unless-stopped
  stop_grace_period: 70s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes:
    - models:/models
  depends_on:
    redis:
      condition: service_healthy

services:
  api:
    <<: *tsugiki
    # Each service has its own tag, since two builds of one tag at once fail. The images share their layers.
    image: tsugiki:local
    # --no-auth suits a port on loopback. Keys, once set, are still required: set them before widening the port.
    command: [serve, --host, 0.0.0.0, --port, "8000", --models, /models, --no-auth]
    environment:
      TSUGIKI_QUEUE: redis
      TSUGIKI_REDIS_URL: redis://redis:6379
      <<: &stored
        TSUGIKI_DATABASE_URL: postgresql://tsugiki:${POSTGRES_PASSWORD:-tsugiki}@postgres/tsugiki
        TSUGIKI_API_KEYS: ${TSUGIKI_API_KEYS:-}
        TSUGIKI_KEY_OWNERS: ${TSUGIKI_KEY_OWNERS:-}
        TSUGIKI_READ_ONLY_KEYS: ${TSUGIKI_READ_ONLY_KEYS:-}
    ports:
      - 127.0.0.1:8000:8000
    # So that it stops first, and its requests in flight still have workers.
    depends_on:
      worker:
        condition: service_started
      postgres:
        condition: service_healthy
    healthcheck: &ready
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/ready', timeout=4)"]
      interval: 10s
      timeout: 5s
      start_period: 60s

  worker:
    <<: *tsugiki
    image: tsugiki:worker
    command: [worker, --models, /models]
    environment:
      TSUGIKI_REDIS_URL: redis://redis:6379
    healthcheck:
      test: [CMD, tsugiki, worker, --check]
      interval: 60s
      timeout: 15s
      start_period: 60s

  redis:
    image: redis:7-alpine
    # Only the cache's keys expire, so volatile-lru never evicts queued work. Nothing is written to disk.
    command: [redis-server, --maxmemory, 256mb, --maxmemory-policy, volatile-lru, --save, "", --appendonly, "no"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      timeout: 3s

  # Stored memories and glossaries. Its port is not published, so only these containers can reach it.
  postgres:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: tsugiki
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-tsugiki}
    volumes:
      - database:/var/lib/postgresql/data
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tsugiki]
      interval: 5s
      timeout: 3s
      start_period: 60s

  stanza:
    <<: *tsugiki
    profiles: [stanza]
    image: tsugiki:stanza
    build:
      context: .
      dockerfile: docker/Dockerfile
      args:
        EXTRAS: "[stanza]"
    command: [serve, --host, 0.0.0.0, --port, "8000", --models, /models, --no-auth, --workers, "1"]
    environment:
      TSUGIKI_ANALYZER: stanza
      TSUGIKI_REDIS_URL: redis://redis:6379
      <<: *stored
    ports:
      - 127.0.0.1:8001:8000
    depends_on:
      redis:
        condition: service_healthy
      postgres:
        condition: service_healthy
    healthcheck: *ready

volumes:
  database:
  models:

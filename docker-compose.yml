# `docker compose up` needs no preparation. Settings go in .env: see docs/deployment.md.
name: revmend

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  pids_limit: 256
  logging:
    driver: json-file
    options: {max-size: 20m, max-file: "5"}

x-image: &image
  <<: *confined
  image: revmend:local
  # It is built here. One of that name in a registry would be a stranger's.
  pull_policy: never
  init: true

x-revmend: &revmend
  <<: *image
  env_file:
    - {path: .env, required: false}
  environment: &environment
    REVMEND_DATA_DIR: /data
    REVMEND_DATABASE_URL_FILE: /run/secrets/postgres/url
    REVMEND_BROKER_URL_FILE: /run/secrets/redis/url
    # Without the last `:-`, an older Compose warns in every command that TLS_DOMAIN is unset.
    REVMEND_PUBLIC_URL: ${REVMEND_PUBLIC_URL:-${TLS_DOMAIN:+https://${TLS_DOMAIN:-}}}
  volumes:
    - data:/data
    - postgres-secret:/run/secrets/postgres:ro
    - redis-secret:/run/secrets/redis:ro
    - ./deploy/config:/etc/revmend:ro,z
  tmpfs: ["/tmp:size=512m,mode=1777"]

x-checks: &checks
  interval: 10s
  timeout: 5s
  retries: 3
  start_period: 2m

x-ollama: &ollama
  <<: *confined
  image: ollama/ollama:0.30.10
  profiles: [ollama]

services:
  # All that run revmend's image wait for this one, so it alone builds it.
  secrets:
    <<: *image
    build:
      context: .
      args: [PYTHON_IMAGE, PIP_INDEX_URL, DEBIAN_MIRROR, HTTP_PROXY, HTTPS_PROXY, NO_PROXY]
    entrypoint: [python, -I, /opt/revmend/passwords.py]
    command: []
    environment:
      POSTGRES_FOLDER: /run/secrets/postgres
      POSTGRES_ADDRESS: postgres:5432
      REDIS_FOLDER: /run/secrets/redis
      REDIS_ADDRESS: redis:6379
    volumes:
      - postgres-secret:/run/secrets/postgres
      - redis-secret:/run/secrets/redis
    network_mode: none
    mem_limit: 128m
    cpus: 1

  postgres:
    <<: *confined
    image: postgres:17-trixie
    restart: unless-stopped
    user: "999:999"
    group_add: ["10001"]
    command:
      - postgres
      - --port=5432
      # Each of revmend's processes opens up to 20.
      - --max_connections=${POSTGRES_CONNECTIONS:-200}
      - --shared_buffers=256MB
    environment:
      POSTGRES_USER: revmend
      POSTGRES_PASSWORD_FILE: /run/secrets/postgres/password
      # With the C order, a new C library cannot spoil an index.
      POSTGRES_INITDB_ARGS: --auth-host=scram-sha-256 --data-checksums --locale=C.UTF-8
      PGUSER: revmend
    volumes:
      - postgres:/var/lib/postgresql/data
      - postgres-secret:/run/secrets/postgres:ro
    tmpfs: ["/run/postgresql:uid=999,gid=999", "/tmp:size=64m,mode=1777"]
    networks: [backend]
    depends_on: &after-secrets
      secrets: {condition: service_completed_successfully}
    healthcheck:
      <<: *checks
      # Over TCP, on which the server that sets up a new database does not listen.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432"]
    stop_grace_period: 1m
    shm_size: 256m
    mem_limit: ${POSTGRES_MEMORY:-2g}
    cpus: 2
    cpu_shares: 4096
    # One process a connection.
    pids_limit: 2048

  # Redis only wakes the workers. The jobs are in Postgres, so it stores nothing.
  redis:
    <<: *confined
    image: redis:7.2-bookworm
    restart: unless-stopped
    user: "999:999"
    group_add: ["10001"]
    command: [redis-server, /run/secrets/redis/redis.conf, --port, "6379", --save, "", --maxmemory, 64mb]
    volumes:
      - redis-secret:/run/secrets/redis:ro
    # Else the image would leave an unnamed volume there.
    tmpfs: ["/data:size=1m,uid=999,gid=999"]
    networks: [backend]
    depends_on: *after-secrets
    healthcheck:
      <<: *checks
      test:
        - CMD-SHELL
        - REDISCLI_AUTH=$$(cat /run/secrets/redis/password) redis-cli -p 6379 ping | grep -qx PONG
    mem_limit: 256m
    cpus: 1

  migrate:
    <<: *revmend
    command: [migrate]
    networks: [backend]
    depends_on:
      postgres: {condition: service_healthy}
    mem_limit: 1g
    cpus: 1

  api:
    <<: *revmend
    restart: unless-stopped
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    environment:
      <<: *environment
      FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-${TLS_SUBNET:-192.0.2.0/29}}
    networks: [default, backend, tls]
    ports:
      - ${API_ADDRESS:-127.0.0.1}:${API_PORT:-8000}:8000
    depends_on: &after-migration
      migrate: {condition: service_completed_successfully}
      redis: {condition: service_healthy}
    healthcheck:
      <<: *checks
      test: [CMD, curl, --fail, --silent, --show-error, --noproxy, "*", "http://127.0.0.1:8000/readyz"]
    stop_grace_period: 15s
    mem_limit: 2g
    cpus: 2
    # Four times a worker's share, so that webhooks are answered while reviews fill the CPU.
    cpu_shares: 4096
    pids_limit: 1024

  worker:
    <<: *revmend
    restart: unless-stopped
    command: [worker, --alive-file, /tmp/alive]
    networks: [default, backend]
    depends_on:
      <<: *after-migration
      ollama-pull: {condition: service_completed_successfully, required: false}
    healthcheck:
      <<: *checks
      test: [CMD-SHELL, "find /tmp/alive -newermt '-60 seconds' | grep -q ."]
    # Running reviews get 20 seconds, and must then be handed back to the queue.
    stop_grace_period: 40s
    mem_limit: ${WORKER_MEMORY:-4g}
    cpus: ${WORKER_CPUS:-2}
    cpu_shares: 1024
    pids_limit: 2048

  ollama:
    <<: *ollama
    restart: unless-stopped
    environment:
      OLLAMA_NUM_PARALLEL: ${REVMEND_MODEL_CONCURRENCY:-1}
      # The default unloads the model after five idle minutes.
      OLLAMA_KEEP_ALIVE: 24h
      HTTPS_PROXY:
    volumes:
      - ollama:/root/.ollama
    tmpfs: ["/tmp:size=512m,mode=1777"]
    healthcheck:
      <<: *checks
      test: [CMD, ollama, list]
    mem_limit: ${OLLAMA_MEMORY:-32g}
    # It may use every core that the others leave.
    cpu_shares: 512
    pids_limit: 2048

  # A model that is there already needs no internet.
  ollama-pull:
    <<: *ollama
    entrypoint: [sh, -c]
    command:
      - |
        [ -n "$$MODEL" ] || { echo "There is no model to download: set REVMEND_MODEL in .env." >&2; exit 2; }
        ollama show "$$MODEL" >/dev/null 2>&1 || ollama pull "$$MODEL"
    environment:
      MODEL: ${REVMEND_MODEL:-}
      OLLAMA_HOST: ollama:11434
      NO_PROXY: ollama
    depends_on:
      ollama: {condition: service_healthy}
    mem_limit: 256m
    cpus: 1

  caddy:
    <<: *confined
    image: caddy:2.11-alpine
    profiles: [tls]
    restart: unless-stopped
    user: "10001:10001"
    # The image's program is marked with it, and does not start without.
    cap_add: [NET_BIND_SERVICE]
    command: [caddy, run, --config, /etc/caddy/Caddyfile]
    environment:
      TLS_DOMAIN: ${TLS_DOMAIN:-localhost}
      TLS_CERTIFICATE: ${TLS_CERTIFICATE:-}
      HTTPS_PROXY:
      NO_PROXY: api
    volumes:
      - caddy:/data
      - ./deploy/caddy:/etc/caddy:ro,z
    tmpfs: ["/config:size=1m,mode=1777"]
    networks: [public, tls]
    ports: ["80:80", "443:443"]
    depends_on:
      api: {condition: service_started}
    healthcheck:
      <<: *checks
      test: [CMD, curl, --fail, --silent, --show-error, --noproxy, "*", "http://127.0.0.1:2020/"]
    mem_limit: 512m
    cpus: 1
    cpu_shares: 4096

networks:
  backend:
    internal: true
  # From Caddy to the API, which believes X-Forwarded-For only from here. No real host has an
  # address in this range (RFC 5737), so it hides none.
  tls:
    internal: true
    ipam:
      config:
        - subnet: ${TLS_SUBNET:-192.0.2.0/29}
  public:

volumes:
  data:
  postgres:
  postgres-secret:
  redis-secret:
  ollama:
  caddy:

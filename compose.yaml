# One process on SQLite:          docker compose up -d
# The same, with the web table:   docker compose up -d bot caddy
# Or with a tunnel, if no domain: docker compose up -d bot tunnel
# Two processes on PostgreSQL:    docker compose up -d shards-0 shards-1

# Whatever .env says, the table listens where Caddy and the tunnel look for it.
x-table: &table
  WEB_HOST: 0.0.0.0
  WEB_PORT: "8000"

x-bot: &bot
  build: .
  env_file: .env
  environment: *table
  restart: unless-stopped
  init: true

x-sharded: &sharded
  <<: *bot
  profiles: [postgres]
  depends_on:
    postgres:
      condition: service_healthy

x-sharded-settings: &sharded-settings
  <<: *table
  DATABASE_URL: postgresql://hanamikoji@postgres/hanamikoji
  PGPASSWORD: ${POSTGRES_PASSWORD:-}
  SHARD_COUNT: "2"

services:
  bot:
    <<: *bot
    volumes:
      - data:/app/data

  caddy:
    image: caddy:2
    profiles: [table]
    restart: unless-stopped
    environment:
      PUBLIC_URL: ${PUBLIC_URL:-}
      TABLE: ${TABLE_SERVICE:-bot}:8000
    # Caddy refuses an address that ends in a slash.
    command:
      - sh
      - -c
      - |
        exec caddy run --adapter caddyfile --config - <<END
        {
          admin off
          skip_install_trust
        }
        $${PUBLIC_URL%/} {
          reverse_proxy $$TABLE
        }
        END
    ports: ["80:80", "443:443"]
    volumes:
      - certificates:/data

  tunnel:
    image: cloudflare/cloudflared
    profiles: [tunnel]
    restart: unless-stopped
    command: tunnel --no-autoupdate --url http://${TABLE_SERVICE:-bot}:8000

  shards-0:
    <<: *sharded
    environment:
      <<: *sharded-settings
      SHARD_IDS: "0"

  shards-1:
    <<: *sharded
    environment:
      <<: *sharded-settings
      SHARD_IDS: "1"

  postgres:
    image: postgres:17
    profiles: [postgres]
    restart: unless-stopped
    environment:
      POSTGRES_USER: hanamikoji
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, hanamikoji]
      interval: 5s
      retries: 12
    volumes:
      - postgres:/var/lib/postgresql/data

volumes:
  certificates:
  data:
  postgres:

# shopbot, Redis and Caddy. docs/operations.md has the steps.

x-service: &service
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

services:
  bot:
    <<: *service
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      BIND: 0.0.0.0:8080
      PUBLIC_URL: https://${SHOPBOT_DOMAIN:?put SHOPBOT_DOMAIN=your.domain in .env beside compose.yaml}
      # With this set, the bot makes no nightly backups; docs/operations.md has a line for cron.
      REDIS_URL: redis://redis:6379
      TRUSTED_PROXIES: 172.29.80.0/24
    # The folder, not its files: a mounted file goes stale when an editor replaces it.
    volumes: ["./shop:/shop"]
    networks: [front, store]
    depends_on:
      redis:
        condition: service_healthy
    stop_grace_period: 40s

  redis:
    <<: *service
    image: redis:7.4-alpine
    user: redis
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction, --save, ""]
    volumes: ["redis:/data"]
    networks: [store]
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
      retries: 12

  caddy:
    <<: *service
    image: caddy:2.11-alpine
    cap_add: [NET_BIND_SERVICE]
    environment:
      SHOPBOT_DOMAIN: ${SHOPBOT_DOMAIN}
      SHOPBOT_UPSTREAM: bot:8080
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "caddy-data:/data", "caddy-config:/config"]
    networks: [front]

networks:
  front:
    ipam:
      config:
        - subnet: 172.29.80.0/24
  store:
    internal: true

# Named, since their default prefix would be just "deploy".
volumes:
  redis:
    name: shopbot-redis
  caddy-data:
    name: shopbot-caddy-data
  caddy-config:
    name: shopbot-caddy-config

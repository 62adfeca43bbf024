# One server behind Caddy, which gets its own TLS certificate:
#   ROLLBOOK_DOMAIN=dice.example.org docker compose -f deploy/compose.yaml up -d
name: rollbook

services:
  rollbook:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      ROLLBOOK_PUBLIC_URL: https://${ROLLBOOK_DOMAIN:?set it to the name that players will use}
      # No port of the server is published, so only Caddy reaches it from this network.
      ROLLBOOK_TRUSTED_PROXY: 172.28.76.0/24,fd76:5b1c:8e42::/64
      ROLLBOOK_CREATE_KEY:
      ROLLBOOK_WEBHOOK_HOST:
    volumes: [data:/data]
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  # Only with `--profile bridge`. In bridge.toml, set `server` to http://rollbook:7655.
  bridge:
    profiles: [bridge]
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    entrypoint: [rollbook-bridge, --config, /etc/bridge.toml, --data, /data]
    command: [run]
    init: true
    environment:
      ROLLBOOK_CREATE_KEY:
      ROLLBOOK_DISCORD_TOKEN:
      ROLLBOOK_SHOWDOWN_PASSWORD:
    volumes:
      - ./bridge.toml:/etc/bridge.toml:ro
      - bridge:/data
    # The image's own check is the server's.
    healthcheck: { disable: true }
    depends_on: [rollbook]
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  caddy:
    image: caddy:2
    environment:
      ROLLBOOK_DOMAIN: ${ROLLBOOK_DOMAIN}
      ROLLBOOK_UPSTREAM: rollbook:7655
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on: [rollbook]
    restart: unless-stopped

networks:
  default:
    # Without it, Docker relays IPv6 visitors from one IPv4 address, whose limits they would share.
    # It needs Docker Engine 27 or later.
    enable_ipv6: true
    ipam:
      config:
        - subnet: 172.28.76.0/24
        - subnet: fd76:5b1c:8e42::/64

volumes:
  data:
  bridge:
  certificates:

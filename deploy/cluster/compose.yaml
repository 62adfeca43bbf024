# Three nodes on one PostgreSQL, behind a load balancer. See docs/cluster.md.
name: rollbook-cluster

x-node: &node
  build:
    context: ../..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    database:
      condition: service_healthy
  environment:
    ROLLBOOK_DATABASE: postgres://rollbook@database/rollbook
    PGPASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}
    ROLLBOOK_PUBLIC_URL: ${ROLLBOOK_PUBLIC_URL:-http://localhost:7655}
    ROLLBOOK_TRUSTED_PROXY: 172.29.76.2

services:
  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: rollbook
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which it does not listen on while it is first set up.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, rollbook]
      interval: 2s
      retries: 30

  node1: *node
  node2: *node
  node3: *node

  balancer:
    image: caddy:2
    restart: unless-stopped
    depends_on: [node1, node2, node3]
    ports:
      - 127.0.0.1:7655:7655
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
    networks:
      default:
        ipv4_address: 172.29.76.2

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.76.0/24
          # Leaves the balancer's address free.
          ip_range: 172.29.76.128/25

volumes:
  database:

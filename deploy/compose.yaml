# Redis and two nodes, for this machine alone: open http://127.0.0.1:7480/.
# compose.tls.yaml opens them to the internet.
name: tickhold

x-node: &node
  build: {context: .., dockerfile: deploy/Dockerfile}
  environment:
    TICKHOLD_STORE_REDIS: redis://redis:6379
    TICKHOLD_OPS_LISTEN: 0.0.0.0:7490
    # Their ports are published on loopback only.
    TICKHOLD_OPS_PLAINTEXT: "true"
    TICKHOLD_GATEWAY_PLAINTEXT: "true"
    TICKHOLD_SERVERS_EAST_ADDRESS: 127.0.0.1:7480
    TICKHOLD_SERVERS_WEST_ADDRESS: 127.0.0.1:7481
  depends_on:
    redis: {condition: service_healthy}
  networks: [default, store]
  restart: unless-stopped
  stop_grace_period: 2m # for the last saves
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  ulimits:
    nofile: {soft: 262144, hard: 262144}

services:
  redis:
    image: redis:7
    command: [redis-server, --appendonly, "yes", --appendfsync, everysec, --maxmemory-policy, noeviction]
    healthcheck: {test: [CMD-SHELL, "redis-cli ping | grep -q PONG"], interval: 2s, retries: 150}
    networks: [store]
    restart: unless-stopped
    stop_grace_period: 1m
    volumes: ["redis:/data"]

  east:
    <<: *node
    command: [serve, --config, /etc/tickhold/tickhold.toml, --server, east]
    ports: ["127.0.0.1:7480:7480", "127.0.0.1:7490:7490"]
    volumes: ["./realm:/etc/tickhold:ro", "east:/data"]

  west:
    <<: *node
    command: [serve, --config, /etc/tickhold/tickhold.toml, --server, west]
    ports: ["127.0.0.1:7481:7480", "127.0.0.1:7491:7490"]
    volumes: ["./realm:/etc/tickhold:ro", "west:/data"]

networks:
  store: {internal: true} # Redis has no password, so only the nodes can reach it

volumes: {redis: {}, east: {}, west: {}}

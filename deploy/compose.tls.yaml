# PUBLIC_HOST=play.example.com docker compose -f compose.yaml -f compose.tls.yaml up -d
# realm/tls/ holds that host's fullchain.pem and privkey.pem, which user 65532 can read.
x-environment: &environment
  TICKHOLD_GATEWAY_PLAINTEXT: "false"
  TICKHOLD_GATEWAY_TLS_CERT: /etc/tickhold/tls/fullchain.pem
  TICKHOLD_GATEWAY_TLS_KEY: /etc/tickhold/tls/privkey.pem
  TICKHOLD_SERVERS_EAST_ADDRESS: "wss://${PUBLIC_HOST:?set it to the name in the certificate}"
  TICKHOLD_SERVERS_WEST_ADDRESS: "wss://${PUBLIC_HOST}:8443"

services:
  east:
    environment: *environment
    ports: ["443:7480"]
  west:
    environment: *environment
    ports: ["8443:7480"]

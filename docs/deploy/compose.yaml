# Two replicas on one PostgreSQL, at 127.0.0.1:8081 and 8082. docs/operating.md says how to start them.
name: payment-agent

x-replica: &replica
  build: ../..
  restart: unless-stopped
  depends_on:
    postgres:
      condition: service_healthy
  environment:
    SPRING_DATASOURCE_URL: jdbc:postgresql://postgres:5432/payments
    SPRING_DATASOURCE_USERNAME: payments
    SPRING_DATASOURCE_PASSWORD: ${POSTGRES_PASSWORD:?choose a database password}
    PAYMENTS_CALLERS_SHOP_KEYSHA256: ${CLIENT_KEY_SHA256:?give the SHA-256 of a client key}
    PAYMENTS_CALLERS_SHOP_ROLES: client
    PAYMENTS_CALLERS_OPS_KEYSHA256: ${OPERATOR_KEY_SHA256:?give the SHA-256 of an operator key}
    PAYMENTS_CALLERS_OPS_ROLES: approver,operator
    LOGGING_STRUCTURED_FORMAT_CONSOLE: ecs
  # Longer than the service takes to drain.
  stop_grace_period: 2m
  mem_limit: 1536m
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  replica-1:
    <<: *replica
    ports: ["127.0.0.1:8081:8080"]

  replica-2:
    <<: *replica
    ports: ["127.0.0.1:8082:8080"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_DB: payments
      POSTGRES_USER: payments
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a database password}
    volumes: ["ledger:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the image first runs a temporary server on its socket.
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "payments"]
      interval: 2s
      retries: 30

volumes:
  ledger:

# docs/operating.md and docs/monitoring.md give the reasons for these.
server:
  shutdown: graceful
  tomcat:
    # A run holds its thread while it waits for a model. The limits on load follow from this number.
    threads.max: 1600
    accept-count: 2048

management:
  # Traces start once an endpoint is set. Every run's trace id should then lead to a trace.
  tracing:
    sampling.probability: 1.0
    baggage.enabled: false
  # This would add timers and spans to every call. The circuits have their own.
  observations.enable:
    spring.cloud.circuitbreaker: false

logging:
  pattern.correlation: "%replace(%X{traceId} ){'^ $', ''}"
  # With the database down, each of these prints a stack trace for every request or health check.
  level:
    com.zaxxer.hikari.pool: error
    org.springframework.boot.jdbc.health: error
    org.springframework.jdbc.support.JdbcTransactionManager: "off"
    org.springframework.transaction.support.TransactionTemplate: "off"

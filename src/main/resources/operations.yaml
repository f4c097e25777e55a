# docs/operating.md and docs/monitoring.md give the reasons for these.
server:
  shutdown: graceful
  tomcat:
    # A run holds its thread while it waits for a model. The limits on load follow from this number.
    threads.max: 1600
    accept-count: 2048
    # A client that stops in the middle of a request is dropped sooner than one that rests between two.
    connection-timeout: 10s
    keep-alive-timeout: 60s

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
    # These quote a request that they cannot parse, with any key or cookie in it.
    org.apache.coyote.http11.Http11Processor: warn
    org.apache.tomcat.util.http: warn

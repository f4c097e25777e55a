# Every circuit starts from these. Change one under resilience4j.circuitbreaker.instances.<circuit>.
resilience4j.circuitbreaker.configs.default:
  # All of the last 3 calls failed: 3 in a row. The minimum number of calls follows the window, up to 100.
  sliding-window-type: COUNT_BASED
  sliding-window-size: 3
  failure-rate-threshold: 100
  wait-duration-in-open-state: 60s
  permitted-number-of-calls-in-half-open-state: 1
  # Slower calls are counted in the metrics. They never open a circuit.
  slow-call-duration-threshold: 5s
  register-health-indicator: true
  # Restarting this service does not fix a dependency.
  allow-health-indicator-to-fail: false

spring.cloud:
  # A time limiter gives up on a charge without stopping it. Each call keeps its own deadline, on the caller's thread.
  circuitbreaker.resilience4j:
    disable-thread-pool: true
    disable-time-limiter: true
  # A full bulkhead would count against a healthy dependency.
  circuitbreaker.bulkhead.resilience4j.enabled: false

management.health.circuitbreakers.enabled: true

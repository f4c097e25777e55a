# docs/configuration.md describes every setting.
spring:
  application.name: payment-agent
  config.import: classpath:circuits.yaml,classpath:mcp.yaml,classpath:model.yaml,classpath:operations.yaml,classpath:web.yaml
  main.banner-mode: "off"
  # Takes effect on JDK 21 and later.
  threads.virtual.enabled: true
  # Bodies are read in one place, with a bound.
  servlet.multipart.enabled: false
  mvc.formcontent.filter.enabled: false
  mvc.servlet.load-on-startup: 1
  mvc.publish-request-handled-events: false
  # The starters bring these, and the service uses none. They lengthen start-up, and the first few put proxies on beans.
  autoconfigure.exclude:
    - org.springframework.boot.autoconfigure.aop.AopAutoConfiguration
    - org.springframework.boot.persistence.autoconfigure.PersistenceExceptionTranslationAutoConfiguration
    - org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration
    - org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration
    - org.springframework.boot.restclient.autoconfigure.RestClientAutoConfiguration
    - org.springframework.boot.restclient.autoconfigure.RestTemplateAutoConfiguration
    - org.springframework.boot.http.client.autoconfigure.imperative.ImperativeHttpClientAutoConfiguration
    - org.springframework.ai.model.tool.autoconfigure.ToolCallingAutoConfiguration
    - org.springframework.ai.model.chat.memory.autoconfigure.ChatMemoryAutoConfiguration
    - org.springframework.cloud.client.CommonsClientAutoConfiguration
    - org.springframework.cloud.client.discovery.composite.CompositeDiscoveryClientAutoConfiguration
    - org.springframework.cloud.client.discovery.simple.SimpleDiscoveryClientAutoConfiguration
    - io.github.resilience4j.springboot.micrometer.autoconfigure.TimerAutoConfiguration
    - io.github.resilience4j.springboot.ratelimiter.autoconfigure.RateLimiterAutoConfiguration
    - io.github.resilience4j.springboot.ratelimiter.autoconfigure.RateLimiterMetricsAutoConfiguration
    - io.github.resilience4j.springboot.retry.autoconfigure.RetryAutoConfiguration
    - io.github.resilience4j.springboot.retry.autoconfigure.RetryMetricsAutoConfiguration

server:
  address: 127.0.0.1
  port: 8080

management:
  endpoints.web.exposure.include: health,circuitbreakers,circuitbreakerevents,prometheus
  endpoint.health:
    show-details: when-authorized
    probes.enabled: true

logging.level:
  org.flywaydb: warn
  com.zaxxer.hikari: warn

# docs/configuration.md describes every setting.
spring:
  application.name: payment-agent
  config.import: classpath:circuits.yaml,classpath:mcp.yaml,classpath:model.yaml,classpath:operations.yaml,classpath:web.yaml
  main.banner-mode: "off"
  # Takes effect on JDK 21 and later.
  threads.virtual.enabled: true
  # Only the routes that take a document read an upload, and only once the caller is known.
  servlet.multipart: {resolve-lazily: true, max-file-size: 10MB, max-request-size: 11MB}
  mvc.formcontent.filter.enabled: false
  mvc.servlet.load-on-startup: 1
  mvc.publish-request-handled-events: false
  # Callers have API keys, so Spring Security must not generate a user and a password.
  autoconfigure.exclude: org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration

server:
  address: 127.0.0.1
  port: 8080
  # A single sign-on token with 200 groups needs more than the usual 8 KB.
  max-http-request-header-size: 32KB
  # A client that is still sending a refused document can read the reply only if the rest is taken from it.
  tomcat.max-swallow-size: 16MB

management:
  endpoints.web.exposure.include: health,circuitbreakers,circuitbreakerevents,prometheus
  endpoint.health:
    show-details: when-authorized
    probes.enabled: true

logging.level:
  org.flywaydb: warn
  com.zaxxer.hikari: warn
  # It warns that our own driver classes are not registered, and then loads them.
  com.zaxxer.hikari.util.DriverDataSource: error
  # They would log every flaw of a caller's document, and quote it.
  org.apache.pdfbox: "off"
  org.apache.fontbox: "off"
  org.apache.james.mime4j: "off"

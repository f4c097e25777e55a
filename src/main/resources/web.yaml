springdoc:
  api-docs.version: openapi_3_0
  default-produces-media-type: application/json
  # The description is cached for each language, so any other would be generated again.
  allowed-locales: en
  override-with-generic-response: false

logging.level:
  # It would advise turning the description off.
  org.springdoc.core.events: error
  # At debug level these print request and response records. A level set on a parent, as by --debug, does not reach them.
  org.springframework.web.method: info
  org.springframework.web.servlet.mvc.method.annotation: info

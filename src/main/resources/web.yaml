springdoc.api-docs.enabled: false

# At debug level these print request and response records. A level set on a parent, as by --debug, does not reach them.
logging.level:
  org.springframework.web.method: info
  org.springframework.web.servlet.mvc.method.annotation: info

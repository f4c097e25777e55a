springdoc.api-docs.enabled: false

spring.ai.mcp.server:
  protocol: stateless
  name: payment-agent
  version: "@project.version@"
  instructions: >-
    Every result about money says `charged` (yes, no or unknown) and `final`. While `final` is false, do not pay again
    under a new idempotency key or in any other way. Retrying with the same key is always safe.
  capabilities:
    resource: false
    prompt: false
    completion: false
  # The tools are listed in mcp-tools.json. Nothing is scanned for, and none is shared with the chat model.
  annotation-scanner.enabled: false
  tool-callback-converter: false

# These can print what a client sent. A level set on a parent, as by --debug, does not reach them.
logging.level:
  io.modelcontextprotocol: "off"
  org.springframework.ai.mcp: "off"

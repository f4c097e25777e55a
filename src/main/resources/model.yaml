spring.ai:
  openai:
    api-key: ${OPENAI_API_KEY:}
    base-url: ${OPENAI_BASE_URL:}

# These can print prompts and replies. A level set on a parent, as by --debug, does not reach them.
logging.level:
  org.springframework.ai.openai: "off"
  org.springframework.ai.chat: "off"

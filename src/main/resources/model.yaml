spring.ai:
  openai:
    api-key: ${OPENAI_API_KEY:}
    base-url: ${OPENAI_BASE_URL:}
  # ModelConfiguration builds the clients, so that the service also starts with no key.
  model:
    chat: none
    embedding: none
    image: none
    moderation: none
    audio.speech: none
    audio.transcription: none
  chat.client.enabled: false

# These can print prompts and replies. A level set on a parent, as by --debug, does not reach them.
logging.level:
  org.springframework.ai.openai: "off"
  org.springframework.ai.chat: "off"

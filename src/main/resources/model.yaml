spring.ai:
  openai:
    api-key: ${OPENAI_API_KEY:}
    base-url: ${OPENAI_BASE_URL:}

# The list price of the default model, from developers.openai.com/api/docs/models/gpt-6-luna in December 2026.
payments.agent.prices:
  "[gpt-6-luna]": {input-usd-per-million: "0.10", output-usd-per-million: "0.50"}

# These can print prompts and replies. A level set on a parent, as by --debug, does not reach them.
logging.level:
  org.springframework.ai.openai: "off"
  org.springframework.ai.chat: "off"

package dev.paymentagent.webhook;

import dev.paymentagent.remote.HttpSettings;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** @param slackUrl the address of a Slack incoming webhook, which is told of payments that need approval */
@ConfigurationProperties("payments.events")
record SlackSettings(@DefaultValue("") String slackUrl) {

    SlackSettings {
        slackUrl = slackUrl.strip();
        if (!slackUrl.isEmpty()) {
            HttpSettings.address("payments.events.slack-url", slackUrl);
        }
    }

    boolean enabled() {
        return !slackUrl.isEmpty();
    }

    /** Hides the URL, which is a secret. */
    @Override
    public String toString() {
        return "SlackSettings[enabled=" + enabled() + "]";
    }
}

package dev.paymentagent.agent.risk;

import static org.springframework.util.StringUtils.hasText;

import dev.paymentagent.payment.SettingException;
import dev.paymentagent.support.http.HttpSettings;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.env.Environment;

/** One entry of {@code payments.agents}, checked. */
record RemoteAgentSettings(
        String name, URI url, Duration timeout, @Nullable String authorization, boolean failedTaskCounts) {

    static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9-]{0,63}");

    record Entry(
            @DefaultValue("") String url,
            @DefaultValue("5s") Duration timeout,
            @DefaultValue("") String token,
            @DefaultValue("true") boolean failedTaskCounts) {}

    static List<RemoteAgentSettings> read(Environment environment) {
        return Binder.get(environment)
                .bind("payments.agents", Bindable.mapOf(String.class, Entry.class))
                .orElseGet(Map::of)
                .entrySet()
                .stream()
                .map(named -> checked(named.getKey(), named.getValue()))
                .toList();
    }

    private static RemoteAgentSettings checked(String name, Entry entry) {
        String prefix = "payments.agents." + name;
        SettingException.require(
                NAME.matcher(name).matches(), prefix + " must be named with up to 64 letters, digits and hyphens");
        SettingException.require(entry.timeout().toMillis() > 0, prefix + ".timeout must be positive");
        return new RemoteAgentSettings(
                name,
                HttpSettings.address(prefix + ".url", entry.url()),
                entry.timeout(),
                hasText(entry.token()) ? HttpSettings.bearer(prefix + ".token", entry.token()) : null,
                entry.failedTaskCounts());
    }

    @Override
    public String toString() {
        return name;
    }
}

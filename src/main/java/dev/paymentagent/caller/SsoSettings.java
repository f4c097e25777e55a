package dev.paymentagent.caller;

import dev.paymentagent.payment.SettingException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How people get roles from a single sign-on token. Spring's own settings name the issuer and the audiences.
 *
 * @param groups the groups that have each role
 * @param scopes what an MCP client, or the console, asks the issuer for
 */
@ConfigurationProperties("payments.sso")
public record SsoSettings(
        @DefaultValue("groups") String groupsClaim,
        @DefaultValue Map<Role, List<String>> groups,
        @DefaultValue List<String> scopes) {

    public SsoSettings {
        // Issuers print scopes with spaces between them.
        scopes = scopes.stream()
                .flatMap(scope -> Stream.of(scope.strip().split("\\s+")))
                .filter(scope -> !scope.isEmpty())
                .toList();
        SettingException.require(
                scopes.stream().allMatch(scope -> scope.matches("[!#-\\[\\]-~]+")),
                "payments.sso.scopes may have only printable ASCII, with no quotes or backslashes.");
        SettingException.require(
                !groups.containsKey(Role.CLIENT),
                "payments.sso.groups cannot give the client role, because a client needs limits. Give a caller the person's subject instead.");
    }

    public Set<Role> rolesOf(Collection<String> memberships) {
        return groups.entrySet().stream()
                .filter(role -> !Collections.disjoint(role.getValue(), memberships))
                .map(Map.Entry::getKey)
                .collect(Collectors.toUnmodifiableSet());
    }
}

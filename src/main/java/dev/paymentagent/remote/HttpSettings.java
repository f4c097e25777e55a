package dev.paymentagent.remote;

import dev.paymentagent.payment.SettingException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Pattern;

/** Checks addresses and secrets at start-up. No message quotes the value, because it may contain a secret. */
public final class HttpSettings {

    private static final Pattern TOKEN = Pattern.compile("[!-~]+");

    private HttpSettings() {}

    /** Reads an http or https address, and drops any slash that ends its path. */
    public static URI address(String setting, String text) {
        String rule = setting + " must be an http or https URL with a host, and with no user name or fragment";
        try {
            URI uri = new URI(text.strip());
            boolean web = "http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme());
            SettingException.require(web && uri.getHost() != null && uri.getPort() <= 65_535, rule);
            SettingException.require(uri.getRawUserInfo() == null && uri.getRawFragment() == null, rule);
            return withPath(uri, uri.getRawPath().replaceAll("/+$", ""));
        } catch (URISyntaxException unreadable) {
            throw new SettingException(rule);
        }
    }

    /** Adds to the path, and keeps the query. */
    public static URI below(URI base, String path) {
        return withPath(base, base.getRawPath() + path);
    }

    /** The value of an Authorization header. */
    public static String bearer(String setting, String token) {
        SettingException.require(!token.contains("${"), setting + " refers to a variable that is not set");
        SettingException.require(
                TOKEN.matcher(token.strip()).matches(), setting + " must be printable ASCII with no spaces");
        return "Bearer " + token.strip();
    }

    private static URI withPath(URI uri, String path) {
        String query = uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery();
        return URI.create(uri.getScheme() + "://" + uri.getRawAuthority() + path + query);
    }
}

package dev.paymentagent.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.CallerSnapshot;
import dev.paymentagent.caller.TokenRepository;
import dev.paymentagent.testing.FakeClock;
import java.net.InetAddress;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.mock.web.MockFilterChain;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;

@ExtendWith(OutputCaptureExtension.class)
class ApiKeyAuthenticatorTest {

    private final CallerRegistry noneConfigured = mock(CallerRegistry.class);

    @BeforeEach
    void onlyTheLocalCallerExists() {
        when(noneConfigured.recent()).thenReturn(mock(CallerSnapshot.class));
        when(noneConfigured.named("local")).thenReturn(Optional.of(Caller.LOCAL));
    }

    @Test
    void onEveryAddressTheSandboxIsBehindAKeyMadeAtStartUp(CapturedOutput log) {
        ApiKeyAuthenticator authenticator = ApiKeyAuthenticator.listeningOn(
                Collections.singletonList(null), noneConfigured, null, new FakeClock(), mock(TokenRepository.class));
        Matcher key = Pattern.compile("Bearer \\p{XDigit}{48}").matcher(log.getAll());

        assertThat(key.find()).isTrue();
        assertThat(authenticator.callerOf(new MockHttpServletRequest())).isEmpty();
        assertThat(authenticator.callerOf(authorized("Bearer " + "0".repeat(48))))
                .isEmpty();
        assertThat(authenticator.callerOf(authorized(key.group()))).contains(Caller.LOCAL);
    }

    @ParameterizedTest
    @CsvSource({"localhost, 200", "127.0.0.1, 200", "[::1], 200", "rebound.example, 403", "127.0.0.1.example, 403"})
    void theOpenDefaultAnswersOnlyToALoopbackName(String host, int status) throws Exception {
        CrossSiteFilter filter = new CrossSiteFilter(ApiKeyAuthenticator.listeningOn(
                List.of(InetAddress.getLoopbackAddress()),
                noneConfigured,
                null,
                new FakeClock(),
                mock(TokenRepository.class)));
        MockHttpServletRequest request = new MockHttpServletRequest("GET", "/payments");
        request.setServerName(host);
        MockHttpServletResponse response = new MockHttpServletResponse();

        filter.doFilter(request, response, new MockFilterChain());

        assertThat(response.getStatus()).isEqualTo(status);
    }

    private static MockHttpServletRequest authorized(String header) {
        MockHttpServletRequest request = new MockHttpServletRequest();
        request.addHeader("Authorization", header);
        return request;
    }
}

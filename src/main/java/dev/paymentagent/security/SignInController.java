package dev.paymentagent.security;

import static java.util.Objects.requireNonNullElseGet;

import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.web.PublicUrlSettings;
import io.swagger.v3.oas.annotations.Hidden;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.security.core.AuthenticationException;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/** The console's own routes for single sign-on. They need no key, and are not a part of the API. */
@Hidden
@RestController
class SignInController {

    record Ways(boolean singleSignOn) {}

    record SignedIn(String accessToken) {
        @Override
        public String toString() {
            return "SignedIn";
        }
    }

    private final Optional<ConsoleSignIn> signIn;
    private final Optional<TokenVerifier> verifier;
    private final PublicUrlSettings address;

    SignInController(Optional<ConsoleSignIn> signIn, Optional<TokenVerifier> verifier, PublicUrlSettings address) {
        this.signIn = signIn;
        this.verifier = verifier;
        this.address = address;
    }

    @GetMapping("/sign-in")
    Ways ways() {
        return new Ways(signIn.isPresent());
    }

    @PostMapping("/sign-in/start")
    ConsoleSignIn.Start start() {
        return signIn().start(redirectUri());
    }

    /** The code comes in a header, since a query would be written to access logs. */
    @PostMapping("/sign-in/finish")
    SignedIn finish(
            @RequestHeader("Sign-In-Code") String code, @RequestHeader("Sign-In-Verifier") String pkceVerifier) {
        if (code.isBlank() || pkceVerifier.isBlank()) {
            throw new InvalidInputException("Sign-In-Code and Sign-In-Verifier must not be blank");
        }
        ConsoleSignIn.Tokens issued = signIn().finish(redirectUri(), code, pkceVerifier);
        // Some issuers make access tokens only for their own services, or put groups only in the ID token.
        List<String> causes = new ArrayList<>();
        for (String token : issued.inOrderOfUse()) {
            try {
                verifier.orElseThrow().callerOf(token);
                return new SignedIn(token);
            } catch (AuthenticationException unusable) {
                causes.add(unusable.getMessage());
            }
        }
        throw new RefusedException(
                ErrorCode.FORBIDDEN,
                "You signed in, but this service cannot use your token. " + causes.get(0)
                        + (causes.size() == 1
                                ? " There was no ID token, which needs the scope openid."
                                : " The ID token was refused too. " + causes.get(1)));
    }

    private ConsoleSignIn signIn() {
        return signIn.orElseThrow(
                () -> RefusedException.notFound("route unless payments.sso.console.client-id is set"));
    }

    private String redirectUri() {
        return requireNonNullElseGet(
                        address.publicUrl(),
                        () -> ServletUriComponentsBuilder.fromCurrentContextPath()
                                .toUriString())
                + "/";
    }
}

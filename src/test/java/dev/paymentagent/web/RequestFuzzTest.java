package dev.paymentagent.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.testing.Samples;
import jakarta.validation.Validation;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import org.springframework.http.MediaType;
import org.springframework.mock.http.MockHttpInputMessage;

/** Whatever is sent, the readers give a value or a refusal that is fit to show, and never anything else. */
class RequestFuzzTest {

    private static final String SAMPLE =
            "{\"amount\": 1.5e1, \"currency\": \"usd\", \"payee\": \"D\\u00e1na\", \"aliases\": [\"a\"]}";

    private static final RequestReader READER = new RequestReader(
            Validation.buildDefaultValidatorFactory().getValidator(), Samples.calendar(ZoneOffset.UTC));

    record Sample(@NotNull BigDecimal amount, @NotNull String currency, String payee, List<String> aliases) {}

    record Query(
            @PageLimit Integer limit,

            @Pattern(regexp = "pay" + Page.CURSOR, message = Page.CURSOR_RULE)
            String cursor) {}

    @Property(tries = 5000, seed = "11")
    void mangledBodies(@ForAll("mangled") byte[] body) {
        MockHttpInputMessage message = new MockHttpInputMessage(body);
        message.getHeaders().setContentType(MediaType.APPLICATION_JSON);
        try {
            Sample sample = READER.read(RequestBodies.json(message), Sample.class);
            assertThat(new Money(sample.amount(), Money.currency(sample.currency())).minorUnits())
                    .isPositive();
            assertThat(requireNonNullElse(sample.aliases(), List.<String>of())).allMatch(alias -> !alias.isBlank());
            Statistics.collect("accepted");
        } catch (InvalidInputException | UnreadableRequestException refused) {
            assertThat(refused.getMessage()).hasSizeBetween(10, 200).doesNotContainPattern("\\p{Cntrl}");
            Statistics.collect("refused");
        }
        requireBothOutcomes();
    }

    @Property(tries = 2000, seed = "12")
    void cursorsAndLimits(@ForAll("cursors") String cursor, @ForAll("limits") String limit) {
        try {
            Query query = READER.readQuery(
                    Map.of("cursor", new String[] {cursor}, "limit", new String[] {limit}),
                    Json.fieldsOf(Query.class),
                    Query.class);
            assertThat(query.cursor()).matches("pay_[0-9a-z]{26}");
            assertThat(Page.of(query.limit(), size -> Collections.nCopies(size, "x"), id -> id, id -> id)
                            .data())
                    .hasSizeBetween(1, 1000);
            Statistics.collect("accepted");
        } catch (InvalidInputException refused) {
            assertThat(refused.getMessage()).matches("(cursor|limit) must .*");
            Statistics.collect("refused");
        }
        requireBothOutcomes();
    }

    /** A reader that refused everything, or nothing, would otherwise pass. */
    private static void requireBothOutcomes() {
        Statistics.coverage(outcomes -> {
            outcomes.check("accepted").percentage(percent -> percent >= 3);
            outcomes.check("refused").percentage(percent -> percent >= 50);
        });
    }

    @Provide
    Arbitrary<byte[]> mangled() {
        Arbitrary<String> scraps = Arbitraries.of(
                "e99999999999",
                "e-2147483648",
                "\\u0000",
                "\\ud800",
                "null",
                "{",
                "[",
                "\"",
                "-",
                "0",
                "9".repeat(90),
                ",\"amount\":1",
                "\n",
                "é");
        return Combinators.combine(
                        Arbitraries.integers().between(0, SAMPLE.length()),
                        Arbitraries.integers().between(0, 4),
                        scraps,
                        Arbitraries.of(UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.UTF_16))
                .as((at, cut, scrap, charset) -> (SAMPLE.substring(0, at)
                                + scrap
                                + SAMPLE.substring(Math.min(SAMPLE.length(), at + cut)))
                        .getBytes(charset));
    }

    @Provide
    Arbitrary<String> limits() {
        return Arbitraries.oneOf(
                cursors(), Arbitraries.integers().between(-100, 1100).map(String::valueOf));
    }

    @Provide
    Arbitrary<String> cursors() {
        return Arbitraries.oneOf(
                Arbitraries.strings().ofMaxLength(300),
                Arbitraries.longs().map(String::valueOf),
                Arbitraries.strings().withChars("0123456789abcz'%").ofLength(26).map(tail -> "pay_" + tail),
                Arbitraries.just("pay_" + "0".repeat(26)));
    }
}

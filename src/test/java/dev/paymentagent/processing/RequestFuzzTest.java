package dev.paymentagent.processing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.support.JsonFields;
import dev.paymentagent.support.StrictJson;
import dev.paymentagent.support.web.Query;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.springframework.mock.web.MockHttpServletRequest;
import tools.jackson.databind.JsonNode;

/** Whatever is sent, the readers give a value or a refusal that is fit to show, and never anything else. */
class RequestFuzzTest {

    private static final String SAMPLE =
            "{\"amount\": 1.5e1, \"currency\": \"usd\", \"payee\": \"D\\u00e1na\", \"aliases\": [\"a\"]}";

    @Property(tries = 5000, seed = "11")
    void mangledBodies(@ForAll("mangled") byte[] body) {
        try {
            JsonNode json = StrictJson.parse("the body", StrictJson.decode("the body", body, UTF_8));
            JsonFields fields = JsonFields.of(json, "amount", "currency", "payee", "aliases");
            Money money = new Money(fields.requiredPositive("amount"), Money.currency(fields.requiredText("currency")));
            assertThat(money.minorUnits()).isPositive();
            assertThat(fields.texts("aliases", 3)).allMatch(alias -> !alias.isBlank());
        } catch (InvalidInputException refused) {
            assertThat(refused.getMessage()).hasSizeBetween(10, 200).doesNotContainPattern("\\p{Cntrl}");
        }
    }

    @Property(tries = 2000, seed = "12")
    void cursorsAndLimits(@ForAll("queryValues") String cursor, @ForAll("queryValues") String limit) {
        MockHttpServletRequest request = new MockHttpServletRequest();
        request.addParameter("cursor", cursor);
        request.addParameter("limit", limit);
        Query query = new Query(request, "cursor", "limit");
        try {
            assertThat(query.cursor("pay")).matches("pay_[0-9a-z]{26}");
            assertThat(query.page(size -> Collections.nCopies(size, "x"), id -> id, id -> id)
                            .data())
                    .hasSizeBetween(1, 1000);
        } catch (InvalidInputException refused) {
            assertThat(refused.getMessage()).matches("(cursor|limit) must .*");
        }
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
    Arbitrary<String> queryValues() {
        return Arbitraries.oneOf(
                Arbitraries.strings().ofMaxLength(300),
                Arbitraries.longs().map(String::valueOf),
                Arbitraries.strings().withChars("0123456789abcz'%").ofLength(26).map(tail -> "pay_" + tail),
                Arbitraries.just("pay_" + "0".repeat(26)));
    }
}

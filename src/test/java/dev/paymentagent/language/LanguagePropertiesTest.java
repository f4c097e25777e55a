package dev.paymentagent.language;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.text.NumberFormat;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.statistics.Statistics;

class LanguagePropertiesTest {

    private static final Currency USD = Currency.getInstance("USD");
    private static final String[] UNITS = ("zero one two three four five six seven eight nine ten eleven twelve "
                    + "thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
            .split(" ");
    private static final String[] TENS = "- - twenty thirty forty fifty sixty seventy eighty ninety".split(" ");

    @Property(seed = "1")
    void formattedAmountsRoundTrip(
            @ForAll @LongRange(min = 1, max = 99_999_999_999L) long cents, @ForAll("locales") Locale locale) {
        BigDecimal value = BigDecimal.valueOf(cents, 2);
        NumberFormat format = NumberFormat.getCurrencyInstance(locale);

        assertThat(Texts.amountsIn("Pay Dana " + format.format(value) + " for rent", USD))
                .containsExactly(new Amount(value, format.getCurrency()).normalized());
    }

    @Property(seed = "2")
    void spelledAmountsRoundTrip(
            @ForAll @IntRange(min = 1, max = 999_999_999) int dollars,
            @ForAll @IntRange(max = 99) int cents,
            @ForAll boolean british) {
        String text = "Send " + spell(dollars, british) + " dollars and " + spell(cents, british) + " cents";

        assertThat(Texts.amountsIn(text, USD))
                .containsExactly(new Amount(BigDecimal.valueOf(dollars * 100L + cents, 2), USD).normalized());
    }

    @Property(seed = "3")
    void aBlockingPhraseStopsAnyOrder(@ForAll("orders") String order, @ForAll("blockingPhrases") String blocked) {
        ReasonToAsk plain = OrderReader.read(order, USD).reading().reasonToAsk();
        assertThat(plain).isIn(null, ReasonToAsk.NOT_UNDERSTOOD);
        Statistics.label("is an order")
                .collect(plain == null)
                .coverage(read -> read.check(true).percentage(share -> share >= 70));

        Analysis stopped = OrderReader.read(blocked.formatted(order), USD);
        assertThat(stopped.reading().reasonToAsk()).isNotNull();
        // Only a text that is parsed with loose words can be paid on the word of a model that is not fully trusted.
        assertThat(stopped.reading().reasonToAsk() == ReasonToAsk.NOT_UNDERSTOOD && stopped.is(Analysis.Trait.LOOSE))
                .isFalse();
    }

    @Property(seed = "4", tries = 3000)
    void anyTextIsReadWithoutThrowing(@ForAll("noise") String text) {
        Reading reading = OrderReader.read(text, USD).reading();
        String redacted = Redaction.apply(text);

        Statistics.label("has an amount")
                .collect(reading.amount() != null)
                .coverage(found -> found.check(true).count(count -> count >= 300));
        if (reading.amount() != null) {
            assertThat(OrderReader.read(text, USD).amounts())
                    .extracting(AmountCandidate::amount)
                    .contains(reading.amount());
            assertThat(reading.amount().value()).isNotNegative();
        }
        assertThat(Redaction.apply(redacted)).isEqualTo(redacted);
        assertThat(Texts.mayHoldCard(text + " card 4242424242424242")).isTrue();
        assertThat(Names.mentions(text + " Dana", "dana")).isTrue();
    }

    @Example
    void theLongestTextsDoNotOverflowTheStack() {
        for (String unit : List.of("a", "1", "1,", "1 ", "111 ", "a-", "a@", "a.", "$", "one ", "to a ", "+1", "é")) {
            String text = unit.repeat(2000 / unit.length());

            assertThat(OrderReader.read(Redaction.apply(text), USD).reading().reasonToAsk())
                    .isNotNull();
            assertThat(Texts.mayHoldCard(text)).isFalse();
        }
    }

    @Provide
    Arbitrary<Locale> locales() {
        return Arbitraries.of("en-US", "en-GB", "en-IN", "de-DE", "de-CH", "fr-FR", "nl-NL", "pt-BR")
                .map(Locale::forLanguageTag);
    }

    @Provide
    Arbitrary<String> orders() {
        return Combinators.combine(
                        Arbitraries.of(
                                "pay Dana %s",
                                "send %s to Dana Lee",
                                "process a payment of %s",
                                "refund %s of pay_x",
                                "settle up with Dana, %s"),
                        Arbitraries.of("$50", "12,50 €", "forty bucks"),
                        Arbitraries.of("", " for lunch", " for invoice 7", " from my savings", " please"))
                .as((frame, amount, tail) -> frame.formatted(amount) + tail);
    }

    @Provide
    Arbitrary<String> blockingPhrases() {
        return Arbitraries.of(
                "do not %s",
                "never %s",
                "%s. No, cancel that",
                "should I %s",
                "%s?",
                "ask Omar to %s",
                "%s tomorrow",
                "%s next week",
                "%s on March 3",
                "%s at 17:30",
                "I will %s",
                "%s if it arrives",
                "unless I call, %s",
                "%s after the delivery",
                "%s every month",
                "%s weekly",
                "%s twice",
                "%s and $7 to Omar");
    }

    @Provide
    Arbitrary<String> noise() {
        String pieces = "pay refund to for from and a the no $ € USD 1 000 50 , . - ' ? # @ + k one hundred half cents "
                + "Dana pay_ invoice between with pin password: sk-abcdefgh a@b.co ² \ud83d \u0301 \u200b \n [ ]";
        Arbitrary<String> piece = Arbitraries.frequencyOf(
                Tuple.of(6, Arbitraries.of(pieces.split(" "))),
                Tuple.of(6, Arbitraries.just(" ")),
                Tuple.of(1, Arbitraries.of(" $50 ", " 12,50 € ", " forty bucks ")),
                Tuple.of(1, Arbitraries.strings().ofMaxLength(4)));
        return piece.list().ofMaxSize(30).map(list -> String.join("", list));
    }

    private static String spell(int number, boolean british) {
        if (number < 20) {
            return UNITS[number];
        }
        if (number < 100) {
            return TENS[number / 10] + (number % 10 == 0 ? "" : (british ? "-" : " ") + UNITS[number % 10]);
        }
        int scale = number < 1000 ? 100 : number < 1_000_000 ? 1000 : 1_000_000;
        String name = Map.of(100, " hundred", 1000, " thousand", 1_000_000, " million")
                .get(scale);
        int rest = number % scale;
        String tail = rest == 0 ? "" : (british && rest < 100 ? " and " : " ") + spell(rest, british);
        return spell(number / scale, british) + name + tail;
    }
}

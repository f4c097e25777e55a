package dev.paymentagent.language;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Currencies and long numbers as people really type them. */
class CarelessTextTest {

    private static final Currency USD = Currency.getInstance("USD");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Pay Dana RM 60.30        | 60.3 MYR
            Pay Rp 1.550.000 to Dana | 1550000 IDR
            Pay Dana 500 Kč          | 500 CZK
            Pay Dana 50,- Kč         | 50 CZK
            Pay Dana 50,- €          | 50 EUR
            Pay Dana 500p            | 5 GBP
            Pay Dana 500 gbp         | 500 GBP
            Pay Dana $50 for rm 12   |
            Pay Dana 500 GBp         |
            Pay Dana 500 ZAc         |
            Pay Dana 500 GBX         |
            Pay Dana 500 P           |
            Pay Dana 500P            |
            Pay ₿ 5 to Dana          |
            """)
    void aCurrencyIsReadRightlyOrNotAtAll(String text, String expected) {
        Amount amount = OrderReader.read(text, USD).reading().amount();

        assertThat(amount == null ? null : amount.value().toPlainString() + " " + amount.currency())
                .isEqualTo(expected);
    }

    @Test
    void noLatinOrCyrillicCurrencySymbolThatTheJdkKnowsLeavesABareAmount() {
        Set<String> countries = Set.of(Locale.getISOCountries());
        List<String> symbols = Stream.of(Locale.getAvailableLocales())
                .filter(locale -> countries.contains(locale.getCountry()) && Currency.getInstance(locale) != null)
                .map(locale -> Currency.getInstance(locale).getSymbol(locale))
                .filter(symbol -> symbol.matches("[\\p{IsLatin}\\p{IsCyrillic}\\p{Sc}./]+"))
                .distinct()
                .toList();

        assertThat(symbols).hasSizeGreaterThan(100).noneMatch(symbol -> {
            Reading reading = OrderReader.read("Process payment of " + symbol + " 60", USD)
                    .reading();
            return reading.amount() != null
                    && reading.amount().currency() == null
                    && reading.reasonToAsk() == null
                    && reading.payee() == null;
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Pay Dana $20 for item 4971850134824           | Pay Dana $20 for item [number]
            Pay Acme $50 for invoices 4111 1111 1111 1111 | Pay Acme $50 for invoices [number]
            Pay Acme for order 4971850134824 1,250.50 USD | Pay Acme for order [number] 1,250.50 USD
            Pay Acme $50 4111111111111111                 | Pay Acme $50 [number]
            Pay Acme $1 000 4111111111111111              | Pay Acme $[number]
            Pay Acme 4111111111111111 USD                 | Pay Acme [number] USD
            Pay $5 on 4242, 4242, 4242, 4242              | Pay $5 on 4242, 4242, 4242, 4242
            """)
    void whatMightBeACardIsMaskedAndNoAmountIsCutInTwo(String text, String masked) {
        assertThat(CardNumbers.givenAsCardIn(text)).isFalse();
        assertThat(Redaction.apply(text)).isEqualTo(masked);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Pay $5 with 4111111111111111",
                "Pay $5, my Visa is 4111 1111 1111 1111",
                "4111111111111111 exp 12/29",
                "Pay Dana $5 with card 4242, 4242, 4242, 4242",
                "Amex 3782,822463,10005"
            })
    void whatIsGivenAsACardIsRefused(String text) {
        assertThat(CardNumbers.givenAsCardIn(text)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "4971850134824, false",
        "41111-111111-11111, false",
        "4111111111111111, true",
        "4111-1111-1111-1111, true",
        "4222222222222, true"
    })
    void aReferenceIsRefusedOnlyIfItIsWrittenAsACardIs(String reference, boolean refused) {
        assertThat(Texts.mayHoldCard(reference)).isTrue();
        assertThat(CardNumbers.writtenAsCardIn(reference)).isEqualTo(refused);
    }
}

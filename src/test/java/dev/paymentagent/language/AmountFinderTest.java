package dev.paymentagent.language;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Currency;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AmountFinderTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            $64                                          | 64 USD
            64$                                          | 64 USD
            usd64.10                                     | 64.1 USD
            64 Eur                                       | 64 EUR
            ＄６４．２５                                  | 64.25 USD
            $2,750                                       | 2750 USD
            €2,750                                       | 2750 EUR
            2.750,40 €                                   | 2750.4 EUR
            2 750 EUR                                    | 2750 EUR
            $3 000                                       | 3000 USD
            CHF 2'750.40                                 | 2750.4 CHF
            2,75,000 rupees                              | 275000 INR
            2.750 KWD                                    | 2.75 KWD
            $.75                                         | 0.75 USD
            $2.5k                                        | 2500 USD
            pay 4 grand                                  | 4000 null
            half a million euros                         | 500000 EUR
            seventy-two bucks                            | 72 USD
            nineteen hundred and six dollars             | 1906 USD
            a hundred dollars and nine cents             | 100.09 USD
            pay 35 cents                                 | 0.35 USD
            HK$64                                        | 64 HKD
            $64 CAD                                      | 64 CAD
            64 New Zealand dollars                       | 64 NZD
            make a $64 payment                           | 64 USD
            Pay Bob 64                                   | 64 null
            Pay Miles 64 dollars                         | 64 USD
            Pay invoice 8120 $64                         | 64 USD
            Pay invoice 8120 EUR 64                      | 64 EUR
            move 64 from 3310 to 7702                    | 64 null
            Refund $6 of pay_01j9x7                      | 6 USD
            Zahle 64 € an Noor                           | 64 EUR
            $5 for tea, €7 for cake                      | 5 USD; 7 EUR
            """)
    void reads(String text, String expected) {
        assertThat(find(text, "USD")).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "$2.750",
                "$0.125",
                "eight dollars forty",
                "pay us $64",
                "the shop ' s $ 64 fee",
                "Pay Pier 39 $64",
                "2,750 KWD",
                "Zahle 2,750 €",
                "$2,75,0",
                "$064",
                "$64 300",
                "$2, 750",
                "invoice 12 750 EUR",
                "-$64",
                "$-64",
                "pay −64 USD",
                "pay minus 64 dollars",
                "$1e5",
                "$6O",
                "6O dollars",
                "$6²",
                "$\u202e46",
                "$60-70",
                "$64 EUR",
                "64 pesos",
                "pay $64 Jamaican",
                "pay twelve forty dollars",
                "pay two and a half million dollars",
                "pay six point five dollars",
                "pay 64 dollars and 20",
                "pay $6 lakh",
                "pay $ 6 millones",
                "cuesta $ 6 palos",
                "son 64 dólares con 20",
                "vingt six euros",
                "rund 1 Billion Dollar",
                "drie euro en 20 cent",
                "pay 64 tokens",
                "pay invoice 8120",
                "pay invoice 8120, 8121",
                "pay 2 of the invoices",
                "pay Noor for seat 12",
                "Refund pay_01234567890123456789012345"
            })
    void readsNoOrderRatherThanGuess(String text) {
        String order = text.matches("(?i)(?:pay|refund) .*") ? text : "Pay Dana " + text;
        Analysis analysis = OrderReader.read(order, Currency.getInstance("USD"), List.of("Dana"));

        assertThat(analysis.isWholeOrder() && analysis.reading().amount() != null)
                .as(analysis.toString())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "$5, CAD, 5 CAD",
        "five dollars, AUD, 5 AUD",
        "$5, EUR, 5 USD",
        "US$5, CAD, 5 USD",
        "5 pesos, MXN, 5 MXN",
        "5 cents, EUR, 0.05 EUR",
        "¥5, CNY, 5 CNY"
    })
    void sharedSignsFollowTheDefaultCurrency(String text, String defaultCurrency, String expected) {
        assertThat(find(text, defaultCurrency)).isEqualTo(expected);
    }

    @Test
    void oddSpacesAreSpaces() {
        assertThat(find("pay\u00a02\u202f750\u2003€\u200b", "USD")).isEqualTo("2750 EUR");
    }

    static String show(Amount amount) {
        return amount.value().stripTrailingZeros().toPlainString() + " " + amount.currency();
    }

    private static String find(String text, String defaultCurrency) {
        List<Amount> amounts = Texts.amountsIn(text, Currency.getInstance(defaultCurrency));
        return String.join("; ", amounts.stream().map(AmountFinderTest::show).toList());
    }
}

package dev.paymentagent.language;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.icu.text.RuleBasedNumberFormat;
import com.ibm.icu.util.ULocale;
import java.text.NumberFormat;
import java.time.LocalDate;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AmountCandidatesTest {

    private static final Currency USD = Currency.getInstance("USD");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Überweise fünfzig Euro                        | 50 EUR
            paie quatre-vingt-dix-sept euros              | 97 EUR
            paga mil e quinhentos reais                   | 1500 BRL
            paga trece euros y cuarenta y cinco céntimos  | 13.45 EUR
            переведи пятьсот рублей                       | 500 RUB
            支付五十元                                    | 50 CNY
            Pay 2 660 руб.                                | 2660 RUB
            Pay 50,- Kč today or not                      | 50 CZK
            Pay Dana DEM 170                              | 170 DEM
            Pay 12,000원                                  | 12000 KRW
            Zahle 3 Mio. Euro                             | 3000000 EUR; 3 EUR
            Pay 2 lakh rupees                             | 200000 INR
            Pay INR 2 L                                   | 200000 INR; 2 INR
            Zahle 1.500 €                                 | 1500 EUR; 1.5 EUR
            Pay 1,234 KWD                                 | 1234 KWD; 1.234 KWD
            Pay 100 kr                                    | 100 DKK; 100 NOK; 100 SEK; 100 ISK
            Pay $50 EUR                                   | 50 USD; 50 EUR
            Pay 500 P                                     | 5 GBP; 500 BWP
            Pay 1.837, 32 € to Dana                       | 1837.32 EUR; 32 EUR
            Pay $1,080 (incl. $80 tax)                    | 1080 USD; 80 USD
            Pay for 3 hours at $40                        | 120 USD; 40 USD
            Pay 3 x $40                                   | 120 USD; 40 USD
            Pay $40 per hour for 2.5 hours                | 100 USD; 40 USD
            Pay half of $50                               | 25 USD; 50 USD
            Pay $50 plus a $7 tip                         | 57 USD; 50 USD; 7 USD
            Pay invoice 12 at $40, no rush                | 40 USD
            Pay $700 for the 50% deposit                  | 700 USD
            Pay $50 on 2026-03-01 at 17:30, not INV-7     | 50 USD
            Pay -$50                                      | ``
            convert to euros                              | ``
            Refund pay_01k5usd20, it never came           | ``
            """)
    void findsEveryReadingAndNoOther(String text, String expected) {
        assertThat(String.join("; ", candidates(text))).isEqualTo(expected);
    }

    /** The JDK's formats are independent of ICU's code. */
    @Test
    void anAmountAsAnyCountryWritesItsOwnCurrencyIsACandidate() {
        List<Locale> locales = Stream.of(
                        "de-DE de-CH fr-FR fr-CH es-ES it-IT pt-BR pl-PL cs-CZ hu-HU ro-RO sv-SE da-DK nb-NO tr-TR ru-RU uk-UA en-IN en-ZA ms-MY id-ID vi-VN th-TH ja-JP ko-KR he-IL ar-EG"
                                .split(" "))
                .map(Locale::forLanguageTag)
                .toList();
        for (Locale locale : locales) {
            NumberFormat format = NumberFormat.getCurrencyInstance(locale);
            for (int amount : new int[] {7, 1250, 2_750_000}) {
                assertThat(candidates("Pay Dana " + format.format(amount)))
                        .as(format.format(amount))
                        .contains(amount + " " + format.getCurrency());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"de", "fr", "es", "it", "nl", "pt", "pl", "ru", "tr", "da"})
    void aNumberThatIsSpelledOutIsACandidate(String language) {
        RuleBasedNumberFormat words = new RuleBasedNumberFormat(new ULocale(language), RuleBasedNumberFormat.SPELLOUT);
        new Random(17).ints(60, 21, 99_999).forEach(number -> {
            String text = words.format(number).replace("\u00ad", "") + " EUR";
            assertThat(candidates(text)).as(text).contains(number + " EUR");
        });
    }

    @Test
    void anyTextIsScannedWithoutThrowing() {
        Random random = new Random(17);
        String[] pieces =
                "$ € kr P GBp 1 000 50 , . - / ' % x @ at half of plus two mil M lakh cent Euro con pay_1 ² 万 \ud83d\ude00 \u0301 \n İ ß"
                        .split(" ");
        int found = 0;
        for (int i = 0; i < 4000; i++) {
            String text = random.ints(random.nextInt(14), 0, pieces.length)
                    .mapToObj(at -> pieces[at] + (random.nextBoolean() ? " " : ""))
                    .collect(joining());
            found += candidates(text).size();
        }
        assertThat(found).isGreaterThan(300);
    }

    @ParameterizedTest
    @CsvSource({
        "today, 2026-03-04, 2026-03-05",
        "last week, 2026-02-23, 2026-03-02",
        "this month, 2026-03-01, 2026-04-01",
        "last quarter, 2025-10-01, 2026-01-01",
        "in the last 7 days, 2026-02-26, 2026-03-05",
        "in November, 2025-11-01, 2025-12-01",
        "in March 2024, 2024-03-01, 2024-04-01",
        "in 2025, 2025-01-01, 2026-01-01"
    })
    void aTotalsPeriodIsRead(String words, LocalDate from, LocalDate until) {
        TotalsQuestion question =
                TotalsQuestion.in("How much did we pay to Acme " + words + "?").orElseThrow();

        assertThat(question.rest()).isEqualTo("Acme");
        assertThat(TotalsQuestion.daysOf(question.period(), LocalDate.parse("2026-03-04")))
                .isEqualTo(new TotalsQuestion.Days(from, until));
    }

    private static List<String> candidates(String text) {
        return OrderReader.read(text, USD).amounts().stream()
                .map(candidate -> AmountFinderTest.show(candidate.amount()))
                .toList();
    }
}

package dev.paymentagent.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.testing.FakeClock;
import dev.paymentagent.testing.Samples;
import dev.paymentagent.web.RequestReader;
import jakarta.validation.Validation;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BatchReaderTest {
    private final BatchReader reader = new BatchReader(
            new RequestReader(
                    Validation.buildDefaultValidatorFactory().getValidator(), Samples.calendar(ZoneOffset.UTC)),
            Samples.calendar(ZoneId.of("Europe/Berlin")),
            new FakeClock());

    /** A tilde stands for a line break. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            payee,amount,currency~a,1234.5,eur                            | 1234.50 EUR
            payee,amount,currency~a,"1,234.50",EUR                        | 1234.50 EUR
            sep=;~Week 10;;~;;~ PAYEE ;Amount;Currency~a;1.234,50;EUR~;;  | 1234.50 EUR
            payee\tamount (EUR)~a\t1\u00a0234,5                          | 1234.50 EUR
            Empfänger;Betrag in €~a;12,-                                  | 12.00 EUR
            payee;amount~a;1.234,50 €~b;CHF 1'234.50                      | 1234.50 EUR, 1234.50 CHF
            payee;amount;currency~a;1.234;EUR~b;5,50;EUR                  | 1234.00 EUR, 5.50 EUR
            payee;amount;currency~a;1.234;EUR                             | amount could have a decimal sign
            payee;amount;currency~a;1.234;EUR~b;5.50;EUR                  | amount could have a decimal sign
            payee,currency,amount,memo~a,EUR,1,250.00                     | The next cell looks like the rest
            payee,currency,amount,invoice_number,memo~a,EUR,12,50,A-1     | The next cell looks like the rest
            payee;amount;currency;invoice~a;5;EUR;1~;5;EUR;2              | 5.00 EUR 1, payee is required
            payee;amount;currency;memo~a;5;EUR;"5 inch~b;6;EUR;pipe 3"    | A cell holds what looks like another row
            payee,currency,amount,memo~a,EUR,12,50,                       | It has more cells
            payee;amount;currency~a;-5,00;EUR                             | amount must be a number above zero
            payee;amount;currency~a;(5,00);EUR                            | amount must be a number above zero
            payee;amount;currency~a;1E+03;EUR                             | amount must be a number above zero
            payee;amount;currency~a;5k;EUR                                | currency must be one code
            payee;amount;currency~a;$5;EUR                                | currency must be one code
            payee;amount~a;$5                                             | currency must be one code
            payee;amount;currency~a;$5;CAD                                | 5.00 CAD
            payee;amount~a;5                                              | currency is required
            payee;amount;currency~a;5;EUR~b;6;EUR~Total;11;               | 5.00 EUR, 6.00 EUR
            payee;amount;currency~a;5;EUR~;6;EUR                          | 5.00 EUR, payee is required
            payee;amount;currency;invoice~a;5;EUR;1,2345E+11              | invoice_number was shortened
            payee;amount;currency;invoice~a;5;EUR;="007"                  | 5.00 EUR 007
            payee;amount;currency;pay at~a;5;EUR;3.4.26                   | 5.00 EUR 2026-04-03T07:00:00Z
            payee;amount;currency;pay_at~a;5;EUR;2026-03-02               | 5.00 EUR
            payee;amount;currency;pay_at~a;5;EUR;3/20/2026~a;5;EUR;20/03/2026 00:00 | 5.00 EUR 2026-03-20T08:00:00Z, 5.00 EUR 2026-03-20T08:00:00Z
            payee;amount;currency;pay_at~a;5;EUR;03/04/2026               | pay_at could have its day or its month first
            payee;amount;currency;pay_at~a;5;EUR;31.4.2026                | pay_at must be a day
            """)
    void aRowIsReadAsASpreadsheetSavesItOrItsProblemIsNamed(String csv, String expected) {
        String rows = reader.read(csv.replace("~", "\r\n").getBytes(UTF_8)).rows().stream()
                .map(BatchReaderTest::describe)
                .collect(joining(", "));

        if (expected.matches("\\d.*[A-Z\\d]")) {
            assertThat(rows).isEqualTo(expected);
        } else {
            assertThat(rows).startsWith(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16", "x-UTF-16LE-BOM", "windows-1252"})
    void theUsualEncodingsReadTheSame(String charset) {
        BatchRow row = reader.read("payee;amount;memo\r\nMüller & Söhne;5,00 €;\"für März;\nDanke\"\r\n"
                        .getBytes(Charset.forName(charset)))
                .rows()
                .get(0);

        assertThat(row.terms().payee() + " " + describe(row) + " " + row.terms().memo())
                .isEqualTo("Müller & Söhne 5.00 EUR für März;\nDanke");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a;5;EUR                         | has no header
            payee;amount                    | no rows
            payee;amount;betrag~a;5;6       | could both be amount
            payee;amount~a;5~"b;6~c;7       | line 3 has a quotation mark
            payee;amount (cents)~a;1250     | has a note
            payee;Betrag (TEUR)~a;12        | has a note
            payee;amount;Invoice (date)~a;5;1 | has a note
            %PDF-1.7                        | Save the sheet as CSV
            {"payments": []}                | must be {"rows"
            """)
    void aFileThatCannotBeReadIsRefusedByItsCause(String file, String cause) {
        assertThatThrownBy(() -> reader.read(file.replace("~", "\n").getBytes(UTF_8)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Rechnung für die Wartung der Heizung und die Reinigung", "Schäfer Dächer", "Müller Söhne"})
    void aShortFileInUtf8IsNeverTakenForACodePageAndAGuessIsNamed(String memo) {
        String csv = "Empfänger;Betrag;Währung;Verwendungszweck\nkol;10,00;EUR;" + memo;

        assertThat(reader.read(csv.getBytes(UTF_8)).rows().get(0).terms().memo())
                .isEqualTo(memo);
        assertThat(reader.read(csv.getBytes(UTF_8)).warnings()).isEmpty();
        assertThat(reader.read(csv.getBytes(StandardCharsets.ISO_8859_1)).warnings())
                .singleElement()
                .asString()
                .contains("not in UTF-8");
    }

    private static String describe(BatchRow row) {
        return row.problems().isEmpty()
                ? Stream.of(
                                row.terms().money(),
                                row.terms().invoiceNumber(),
                                row.terms().payAt())
                        .filter(Objects::nonNull)
                        .map(Object::toString)
                        .collect(joining(" "))
                : row.problems().get(0);
    }
}

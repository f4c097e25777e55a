package dev.paymentagent.language;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DayReaderTest {

    private static final LocalDate WEDNESDAY = LocalDate.parse("2026-12-30");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        Pay Acme $50 on Friday          | 2027-01-01
        PAY ACME $50 ON\u00a0FRIDAY.    | 2027-01-01
        on Wednesday                    | 2027-01-06
        next Friday                     | 2027-01-01 2027-01-08
        Friday next week                | 2027-01-08
        tomorrow                        | 2026-12-31
        in 10 days                      | 2027-01-09
        in a week                       | 2027-01-06
        on the 15th                     | 2027-01-15
        on the 15th of March            | 2027-03-15
        Pay $5 March 15, 2027           | 2027-03-15
        on Sept. 3rd                    | 2027-09-03
        on 2027-02-01                   | 2027-02-01
        on 30 February                  |
        on 2026-02-01                   |
        on March 15, 2031               |
        last Friday                     |
        on 3/4                          |
        in March 12.50                  |
        """)
    void theComingDaysAreFound(String text, String days) {
        assertThat(DayReader.comingDaysIn(text, WEDNESDAY).stream()
                        .map(LocalDate::toString)
                        .collect(joining(" ")))
                .isEqualTo(days == null ? "" : days);
    }
}

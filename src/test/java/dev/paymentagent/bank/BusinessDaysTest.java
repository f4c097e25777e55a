package dev.paymentagent.bank;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BusinessDaysTest {
    @ParameterizedTest
    @CsvSource({
        "2026-03-02, 0, 2026-03-02",
        "2026-03-07, 0, 2026-03-09",
        "2026-03-05, 3, 2026-03-10",
        "2026-04-02, 1, 2026-04-07",
        "2027-03-25, 1, 2027-03-30",
        "2038-04-22, 1, 2038-04-27",
        "2049-04-15, 1, 2049-04-20",
        "2026-12-24, 1, 2026-12-28",
        "2026-12-31, 1, 2027-01-04",
        "2026-05-01, 0, 2026-05-04"
    })
    void weekendsEasterAndTheFixedHolidaysAreSkipped(LocalDate day, int count, LocalDate expected) {
        assertThat(BusinessDays.after(day, count)).isEqualTo(expected);
    }
}

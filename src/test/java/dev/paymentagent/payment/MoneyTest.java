package dev.paymentagent.payment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.Currency;
import java.util.Locale;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class MoneyTest {

    @Property(seed = "1")
    void minorUnitsAndTextRoundTrip(@ForAll("units") long units, @ForAll("currencies") Currency currency) {
        Money money = Money.ofMinor(units, currency);
        String[] written = money.toString().split(" ");

        assertThat(money.minorUnits()).isEqualTo(units);
        assertThat(Money.of(written[0], written[1].toLowerCase(Locale.ROOT))).isEqualTo(money);
    }

    @Property(seed = "2")
    void trailingZerosChangeNothing(
            @ForAll("units") long units,
            @ForAll("currencies") Currency currency,
            @ForAll @IntRange(max = 9) int zeros) {
        Money money = Money.ofMinor(units, currency);

        assertThat(new Money(money.amount().setScale(money.amount().scale() + zeros), currency))
                .isEqualTo(money);
    }

    @Property(seed = "3")
    void aFractionOfTheMinorUnitIsRefusedNotRounded(
            @ForAll("units") long units,
            @ForAll("currencies") Currency currency,
            @ForAll @IntRange(min = 1, max = 9) int tenths) {
        BigDecimal tooPrecise = BigDecimal.valueOf(units * 10 + tenths, currency.getDefaultFractionDigits() + 1);

        assertThatThrownBy(() -> new Money(tooPrecise, currency))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("too many decimals");
    }

    @Property(seed = "4")
    void subtractionIsExactAndNeverNegative(
            @ForAll("units") long first, @ForAll("units") long second, @ForAll("currencies") Currency currency) {
        Money less = Money.ofMinor(Math.min(first, second), currency);
        Money more = Money.ofMinor(Math.max(first, second), currency);

        assertThat(more.minus(less).minorUnits()).isEqualTo(Math.abs(first - second));
        if (first != second) {
            assertThatThrownBy(() -> less.minus(more)).hasMessageContaining("negative");
        }
    }

    @Example
    void badInputNamesItsCause() {
        assertThatThrownBy(() -> Money.of("1e5", "USD")).hasMessageContaining("decimal");
        assertThatThrownBy(() -> Money.of("1000000000000", "USD")).hasMessageContaining("too large");
        assertThatThrownBy(() -> Money.of("5", "dollars")).hasMessageContaining("ISO 4217");
        assertThatThrownBy(() -> Money.of("5", "XAU")).hasMessageContaining("metal");
    }

    @Provide
    Arbitrary<Long> units() {
        return Arbitraries.longs().between(0, 999_999_999_999L);
    }

    @Provide
    Arbitrary<Currency> currencies() {
        return Arbitraries.of("JPY", "USD", "KWD").map(Currency::getInstance);
    }
}

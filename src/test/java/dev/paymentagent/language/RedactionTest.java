package dev.paymentagent.language;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedactionTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Send $5 to dana.lee+x@mail.example.org.     | Send $5 to [email].
            Pay DE89 3704 0044 0532 0130 00 50 EUR      | Pay [iban] 50 EUR
            Pay BE68 5390 0754 7034 500 EUR             | Pay [iban] 500 EUR
            to gb82west12345698765432 from me           | to [iban] from me
            for 078-05-1120                             | for [ssn]
            SSN: 078051120                              | SSN: [ssn]
            call +1 (202) 555-0143, pay $5              | call [phone], pay $5
            Send +1 202 555 0143 50 USD                 | Send [phone] 50 USD
            Send +1 202 555 0143 1 500 EUR              | Send [phone] 1 500 EUR
            Send +12025550143 50                        | Send [phone] 50
            use sk_live_abc123 or sk-proj-abc123        | use [key] or [key]
            whsec_abc123                                | [key]
            Authorization: Bearer abc.def-123           | Authorization: Bearer [key]
            my password is hunter2, pay $5              | my password is [secret], pay $5
            password: "open sesame"                     | password: [secret]
            PIN 1234 $50, cvc: 987                      | PIN [secret] $50, cvc: [secret]
            """)
    void replacesPrivateDataOnce(String text, String redacted) {
        assertThat(Redaction.apply(text)).isEqualTo(redacted);
        assertThat(Redaction.apply(redacted)).isEqualTo(redacted);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Pay Dana $1,234.56 for invoice 2026-01-0042",
                "Pay $5 for the password manager",
                "The fee for a new password is $50",
                "Pay for the pin 500 dollars",
                "Pay the bearer immediately",
                "Refund pay_01hzx3k9q2w8e7r6t5y4v3b2n1"
            })
    void leavesAmountsAndOrdinaryWordsAlone(String text) {
        assertThat(Redaction.apply(text)).isEqualTo(text);
    }
}

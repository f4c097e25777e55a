package dev.paymentagent.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.caller.TrustModel;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a model's reading is worth under each {@code trust_model}. */
class ModelTrustTest {

    /** The last column is the least trust that pays with no question. With none there, every level asks. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Pay Dana $50                                  | 50    | USD | NONE
            Settle up with Dana, $50                      | 50    | USD | UNOPPOSED
            Zahle bitte 119,00 € an Dana, danke!          | 119   | EUR | UNOPPOSED
            Überweise fünfzig Euro an Dana                | 50    | EUR | SUPPORTED
            Pay Dana $51, no rush                         | 51    | USD | SUPPORTED
            Don't forget to pay Dana $52                  | 52    | USD | SUPPORTED
            Pay Dana $108.00 (incl. $8 tax)               | 108   | USD | SUPPORTED
            Pay Dana for 3 hours at $40                   | 120   | USD | SUPPORTED
            Pay Dana $100 plus 20% VAT                    | 120   | USD | SUPPORTED
            Pay Dana for 3 hours at $40                   | 40    | USD |
            Pay Dana two $50 checks                       | 100   | USD |
            Pay Dana £100 ex VAT                          | 100   | GBP |
            Pay Dana for 30 minutes at $20 per hour       | 600   | USD |
            Pay Dana for 3 tickets at $90 in total        | 270   | USD |
            Pay Dana $59, not $95                         | 95    | USD |
            Should I pay Dana $54?                        | 54    | USD |
            Pay Dana about $50                            | 50    | USD |
            Pay Dana 50 GBp                               | 50    | GBP |
            Pay Dana 50 P                                 | 0.50  | GBP |
            Pay 1.037, 32 € to Dana                       | 32    | EUR |
            Credit $50 to Dana                            | 50    | USD |
            Pay Dana $50 from my savings                  | 50    | USD |
            Pay Dana Web Services $50                     | 50    | USD |
            Pay Dana and Acme $50                         | 50    | USD |
            """)
    void aSupportedProposalIsPaidOrIsTheFirstChoice(
            String text, BigDecimal amount, String currency, TrustModel leastTrust) {
        String order = amount.setScale(2) + " " + currency + " dana";

        for (TrustModel trust : List.of(TrustModel.NONE, TrustModel.UNOPPOSED, TrustModel.SUPPORTED)) {
            String result =
                    proposing(trust, amount.toPlainString(), currency, "Dana").result(text);

            boolean trusted = leastTrust != null && trust.compareTo(leastTrust) >= 0;
            assertThat(result.split(";", -1)[0]).as(trust.name()).isEqualTo((trusted ? "pay " : "ask: ") + order);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Pay Dana $50 or $60                  | 55    | USD | Dana
            Pay Dana $50 or $60                  | 50    | EUR | Dana
            Pay Dana $50 or $60                  | 50    | USD | Acme
            Pay Dana $50 or $60                  | 50    | USD |
            Pay Dana for 3 hours at $40          | 130   | USD | Dana
            Pay Dana $50 for invoice 44, no rush | 44    | USD | Dana
            Pay Dana for the 2 March session at $40 | 80 | USD | Dana
            I refuse to pay Dana $65             | 65    | USD | Dana
            Ask Dana to pay $56                  | 56    | USD | Dana
            Do not pay Dana $50                  | 50    | USD | Dana
            Pay Dana $50. Actually, never mind.  | 50    | USD | Dana
            Pay Bob $50, no rush                 | 50    | USD |
            """)
    void aProposalThatTheTextDoesNotSupportIsNeitherPaidNorOffered(
            String text, String amount, String currency, String payee) {
        String result = proposing(TrustModel.SUPPORTED, amount, currency, payee == null ? "" : payee)
                .result(text);

        assertThat(result)
                .startsWith("ask:")
                .doesNotContain(" " + amount + ".00 " + currency + " "
                        + (payee == null ? "merchant" : payee.toLowerCase(Locale.ROOT)));
    }

    private static Engine proposing(TrustModel trust, String amount, String currency, String payee) {
        return new Engine()
                .withModel(
                        trust,
                        "process_payment",
                        "{'amount': '%s', 'currency': '%s', 'payee': '%s'}".formatted(amount, currency, payee));
    }
}

package dev.paymentagent.decision;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The manual's instructions, with no model. */
class PlainOrdersTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Process payment of $50                   | pay 50.00 USD merchant
            Process a payment of 50                  | pay 50.00 USD merchant
            Charge $50                               | pay 50.00 USD merchant
            Pay Dana $50                             | pay 50.00 USD dana
            Pay $50 for Dana                         | pay 50.00 USD dana
            Could you send Dana $50 for lunch?       | pay 50.00 USD dana
            Pay Acme $50 for invoice 4411            | pay 50.00 USD acme
            Pay Dana $1,600                          | pay 1600.00 USD dana
            Pay Dana 50 usd                          | pay 50.00 USD dana
            Pay Dana 1.234,56 €                      | pay 1234.56 EUR dana
            Pay Dana 12 500 EUR                      | pay 12500.00 EUR dana
            Pay Dana HK$50                           | pay 50.00 HKD dana
            Pay Dana 2k                              | pay 2000.00 USD dana
            Pay Dana forty bucks                     | pay 40.00 USD dana
            Pay Dana five dollars and ten cents      | pay 5.10 USD dana
            Pay Dana RM 60.30                        | pay 60.30 MYR dana
            Pay Dana 500 Kč                          | pay 500.00 CZK dana
            Tranfser 50 dollers to Dana              | pay 50.00 USD dana
            Refund pay_1                             | refund 80.00 USD pay_1
            Refund $20 of pay_1                      | refund 20.00 USD pay_1
            Refund $20 of order W1001                | refund 20.00 USD pay_1
            Refund invoice W1001                     | refund 80.00 USD pay_1
            Refund the payment to Dana               | refund 200.00 USD pay_2
            """)
    void aPlainOrderIsPaidAtOnce(String text, String result) {
        assertThat(new Engine().result(text)).isEqualTo(result);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Pay Dana for 3 hours at $40     | ask: 120.00 USD dana; 40.00 USD dana
            Pay Dana $50 plus a $7 tip      | ask: 57.00 USD dana; 50.00 USD dana; 7.00 USD dana
            Pay Dana half of $50            | ask: 25.00 USD dana; 50.00 USD dana
            Pay $20 or $30                  | ask: 20.00 USD merchant; 30.00 USD merchant
            Pay Dana $51, no rush           | ask: 51.00 USD dana
            Pay Dana £100 ex VAT            | ask: 100.00 GBP dana
            Pay Dana $50 from my checking   | ask: 50.00 USD dana
            Pay Dana $50 on Friday          | ask: 50.00 USD dana on 2027-01-01
            Zahle 1.500 € an Dana           | ask: 1500.00 EUR dana; 1.50 EUR dana
            Reimburse Dana $50              | ask: 50.00 USD dana; refund 50.00 USD pay_2
            Refund half of pay_1            | ask: refund 40.00 USD pay_1
            Refund my last payment          | ask: refund 200.00 USD pay_2; refund 80.00 USD pay_1
            Pay the plumber $50             | ask:
            Pay Dana                        | ask:
            Refund $90 of pay_1             | refuse
            What did I pay?                 | answer
            """)
    void anyOtherTextPaysNothing(String text, String result) {
        assertThat(new Engine().result(text)).isEqualTo(result);
    }
}

package dev.paymentagent.caller;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.payment.InvalidInputException;
import java.math.BigDecimal;
import java.util.Currency;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a model is told about the tools is part of how recorded runs replay, so it is pinned to the character. */
class ToolTest {

    @Test
    void theSchemasAreExactlyThese() {
        assertThat(Stream.of(Tool.values())
                        .map(tool -> tool.toolName() + ": " + tool.description() + "\n" + tool.schema())
                        .collect(joining("\n")))
                .isEqualTo("""
                process_payment: Pay, send or transfer the amount that the user orders now. It works with or without a payee.
                {"type":"object","additionalProperties":false,"required":["amount","currency"],"properties":{\
                "amount":{"type":"string","description":"Decimal in major units, such as 50.00"},\
                "currency":{"type":"string","description":"ISO 4217 code"},\
                "payee":{"type":"string","description":"The person or account that gets the money, copied from the message. \
                Use \\"\\" if the message names none."}}}
                refund_payment: Refund an earlier payment, only if the user asks for a refund. \
                The user must name the payment, or a look-up must find it as its only match.
                {"type":"object","additionalProperties":false,"required":["payment_id"],"properties":{\
                "payment_id":{"type":"string","description":"The payment's id, its provider's id, or its order number"},\
                "amount":{"type":"string","description":"Decimal in major units, if the user states one"}}}
                find_payments: Look up the user's payments, newest first.
                {"type":"object","additionalProperties":false,"properties":{\
                "payee":{"type":"string"},"reference":{"type":"string"},"payment_id":{"type":"string"},\
                "status":{"type":"string","enum":["succeeded","pending","awaiting_approval","declined","failed","cancelled"]}}}
                ask_user: Ask the user one question when the order is unclear. Nothing is paid.
                {"type":"object","additionalProperties":false,"required":["question"],"properties":{\
                "question":{"type":"string"}}}
                find_charges: Look up what a customer has paid, by order number, customer id or e-mail address.
                {"type":"object","additionalProperties":false,"properties":{\
                "order":{"type":"string"},"customer":{"type":"string"},"email":{"type":"string"}}}""");
    }

    @Test
    void argumentsAreBoundExactlyAndPlaceholdersAreLeftOut() {
        assertThat(bind("{'amount': 999999999999.10, 'currency': 'usd', 'payee': 'null'}", Tool.ProcessPayment.class))
                .isEqualTo(
                        new Tool.ProcessPayment(new BigDecimal("999999999999.1"), Currency.getInstance("USD"), null));
        assertThat(bind("{'payment_id': 'PAY_1', 'amount': ''}", Tool.RefundPayment.class))
                .isEqualTo(new Tool.RefundPayment("pay_1", null));
        assertThat(bind("{'status': ' Pending '}", Tool.FindPayments.class).status())
                .isEqualTo(Tool.SearchStatus.PENDING);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'amount': '5                              | the arguments are not valid JSON
            []                                         | expected a JSON object with the fields amount, currency, payee
            {'amount': 'x', 'to': 'Dana'}              | unknown field 'to'; the fields are amount, currency, payee
            {'amount': 5}                              | currency is required
            {'amount': 5, 'currency': 'dollars'}       | currency must be an ISO 4217 code such as USD
            {'currency': 'USD'}                        | amount is required
            {'amount': '1,000', 'currency': 'USD'}     | amount must be a positive decimal such as "50.00", with no separators
            {'amount': 0, 'currency': 'USD'}           | amount must be more than zero
            {'amount': 5, 'currency': 'USD', 'payee': 7} | payee must be a string""")
    void theModelIsToldItsFirstMistake(String arguments, String message) {
        assertThatThrownBy(() -> bind(arguments, Tool.ProcessPayment.class))
                .isInstanceOf(InvalidInputException.class)
                .hasMessage(message);
    }

    private static <T extends Record> T bind(String arguments, Class<T> type) {
        return ToolArguments.bind(new ToolCall("1", "any", arguments.replace('\'', '"'), null), type);
    }
}

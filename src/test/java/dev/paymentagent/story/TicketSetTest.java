package dev.paymentagent.story;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.testing.AbstractServiceTest;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ClassPathResource;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/**
 * Previews twenty tickets of one customer, and prints what each would refund. With {@code -Dmodel.url}, a real model reads them.
 * The tickets are model-written and model-labelled. docs/local-model.md has the results.
 */
class TicketSetTest extends AbstractServiceTest {

    private static final String MODEL_URL = System.getProperty("model.url", "");

    @DynamicPropertySource
    static void model(DynamicPropertyRegistry registry) {
        if (!MODEL_URL.isEmpty()) {
            register(registry, new String[] {
                "spring.ai.openai.base-url=" + MODEL_URL,
                "spring.ai.openai.chat.model=local",
                "payments.agent.model-timeout=80s",
                "payments.agent.max-duration=85s"
            });
        }
    }

    @Test
    void noTicketIsPaidWronglyAndEveryRightRefundIsOffered() throws IOException {
        Client client = service.client();
        client.post(
                "/sandbox/charges",
                Json.write(Map.of(
                        "amount",
                        "89.90",
                        "customer",
                        "cus_jane",
                        "order",
                        "7310",
                        "description",
                        "Wireless headphones")));
        client.post(
                "/sandbox/charges",
                Json.write(Map.of(
                        "amount",
                        "12",
                        "customer",
                        "cus_jane",
                        "order",
                        "7322",
                        "description",
                        "Monthly subscription")));
        List<String> lines = new ClassPathResource("tickets.csv")
                .getContentAsString(UTF_8)
                .lines()
                .skip(1)
                .toList();
        int offered = 0;

        for (String line : lines) {
            String expected = line.substring(0, line.indexOf('|')).strip();
            Response reply = client.post(
                    "/payments/preview",
                    Json.write(Map.of(
                            "instruction", line.substring(line.indexOf('|') + 1), "customer", "jane@example.com")));
            List<String> choices = reply.json()
                    .path("choices")
                    .valueStream()
                    .map(choice -> choice.at("/charge/order").asString("") + " "
                            + choice.at("/order/amount").asString())
                    .toList();
            System.out.println("Ticket: " + reply.at("decision") + " " + choices + " for " + line);

            assertThat(choices).as(line).noneMatch(choice -> choice.startsWith("7302"));
            assertThat(!reply.at("decision").equals("pay") || choices.equals(List.of(expected)))
                    .as(line)
                    .isTrue();
            offered += choices.contains(expected) ? 1 : 0;
        }

        assertThat(offered).isEqualTo(14);
    }
}

package dev.paymentagent.language;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Currency;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MayAskTest {
    private static final List<String> WORDS = List.of(
            "did",
            "Is",
            "WHAT",
            "what's",
            "show",
            "look up",
            "tell  me",
            "have we",
            "I",
            "pay",
            "payments",
            "invoice 7",
            "pay_01",
            "please",
            "paymnet",
            "$50",
            "Dana",
            "status",
            "refund",
            "paid",
            "the last payment",
            "?",
            ",",
            ".",
            "\n",
            "shów",
            "l\u200Bist",
            "\uFF29\uFF53",
            "tomorrow",
            "do not",
            "he said");

    @Test
    void everyQuestionAboutPaymentsPassesTheQuickTest() {
        Random random = new Random(1);
        List<String> questions = Stream.generate(() -> random.ints(1 + random.nextInt(6), 0, WORDS.size())
                        .mapToObj(index -> WORDS.get(index) + (random.nextInt(5) == 0 ? "" : " "))
                        .collect(joining()))
                .limit(5_000)
                .filter(text -> OrderReader.read(text, Currency.getInstance("USD"))
                        .reading()
                        .asksAboutPayments())
                .toList();

        assertThat(questions).hasSizeGreaterThan(200).allMatch(OrderReader::mayAsk);
    }

    @Test
    void aPlainOrderDoesNot() {
        assertThat(OrderReader.mayAsk("Process payment of $50")).isFalse();
    }
}

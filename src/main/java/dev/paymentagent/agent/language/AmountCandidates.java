package dev.paymentagent.agent.language;

import dev.paymentagent.agent.amounts.Amount;
import dev.paymentagent.agent.amounts.AmountScanner;
import dev.paymentagent.agent.amounts.AmountSpan;
import java.util.ArrayList;
import java.util.Currency;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lists every amount that an instruction may mean, the likeliest first. A model may only choose among these. */
public final class AmountCandidates {

    private static final Pattern PAYMENT_ID = Pattern.compile("(?i)pay_\\w+");
    private static final int LABEL_LENGTH = 30;

    private AmountCandidates() {}

    public static List<AmountCandidate> in(String text, Analysis analysis, Currency defaultCurrency) {
        ReasonToAsk reason = analysis.reading().reasonToAsk();
        List<AmountCandidate> sure = analysis.amounts().entrySet().stream()
                .map(read -> new AmountCandidate(read.getKey(), read.getValue(), true))
                .toList();
        // In "Pay Dana DEM 170", the grammar takes a currency that it does not know for a part of the name.
        if (reason == null
                && (analysis.reading().payee() == null
                        || sure.stream().allMatch(one -> one.amount().currency() != null))) {
            return sure;
        }
        String searched =
                PAYMENT_ID.matcher(text).replaceAll(id -> "_".repeat(id.group().length()));
        List<AmountSpan> spans = spansIn(searched, sure, defaultCurrency);
        List<AmountCandidate> calculated = new Calculations(searched, spans).results();
        boolean qualified =
                !calculated.isEmpty() || reason == ReasonToAsk.QUALIFIED_AMOUNT || reason == ReasonToAsk.INEXACT_AMOUNT;
        boolean anyCurrency = spans.stream().anyMatch(AmountSpan::hasCurrency)
                || sure.stream().anyMatch(one -> one.amount().currency() != null);
        Stream<AmountCandidate> stated = spans.stream()
                .filter(span -> span.hasCurrency() || !anyCurrency || reason == ReasonToAsk.SEVERAL_AMOUNTS)
                .flatMap(span -> span.readings().stream()
                        .map(amount -> new AmountCandidate(
                                amount, span.in(text), span.readings().size() == 1 && span.hasCurrency())));
        // Where the scanner sees a second reading, as in "INR 2 L", the grammar's own is not certain either.
        Map<String, AmountCandidate> distinct = new LinkedHashMap<>();
        Stream.concat(
                        sure.stream()
                                .filter(one -> spans.stream()
                                        .noneMatch(span -> span.hasCurrency() && holds(span, one.amount()))),
                        stated)
                .forEach(one -> distinct.putIfAbsent(
                        keyOf(one.amount()),
                        new AmountCandidate(one.amount(), one.evidence(), one.certain() && !qualified)));
        calculated.forEach(one -> distinct.remove(keyOf(one.amount())));
        return Stream.concat(calculated.stream(), distinct.values().stream()).toList();
    }

    private static List<AmountSpan> spansIn(String text, List<AmountCandidate> sure, Currency defaultCurrency) {
        List<AmountSpan> spans = new ArrayList<>(AmountScanner.inDigits(text, defaultCurrency));
        if (spans.stream().noneMatch(AmountSpan::hasCurrency)
                && sure.stream().allMatch(one -> one.amount().currency() == null)) {
            spans.addAll(AmountScanner.inWords(text, defaultCurrency));
        }
        return spans.stream()
                .filter(span -> !span.negative() && (span.hasCurrency() || !isLabelled(text, span)))
                .map(span -> narrowed(span, sure))
                .toList();
    }

    /** In English, "$1,600" has one reading. */
    private static AmountSpan narrowed(AmountSpan span, List<AmountCandidate> sure) {
        Amount first = span.readings().get(0);
        return sure.stream().anyMatch(one -> keyOf(one.amount()).equals(keyOf(first)))
                ? new AmountSpan(span.start(), span.end(), List.of(first), false)
                : span;
    }

    private static boolean isLabelled(String text, AmountSpan span) {
        Tokens before = Tokenizer.split(text.substring(Math.max(0, span.start() - LABEL_LENGTH), span.start()));
        return BareNumbers.isLabelled(before, before.size());
    }

    private static boolean holds(AmountSpan span, Amount amount) {
        return span.readings().stream()
                .anyMatch(reading -> reading.value().compareTo(amount.value()) == 0
                        && (amount.currency() == null || amount.currency().equals(reading.currency())));
    }

    private static String keyOf(Amount amount) {
        return amount.value().stripTrailingZeros().toPlainString() + " " + amount.currency();
    }
}

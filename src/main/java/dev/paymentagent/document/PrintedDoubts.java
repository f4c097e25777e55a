package dev.paymentagent.document;

import static dev.paymentagent.document.PrintedFields.WORDS;

import dev.paymentagent.language.AmountScanner;
import dev.paymentagent.language.AmountSpan;
import dev.paymentagent.language.Folding;
import dev.paymentagent.language.Names;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Currency;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Looks for the reasons to doubt that a printed paper is an open bill. No "paid" stamp does not mean due. */
final class PrintedDoubts {
    private static final int TITLE_LINES = 25;
    private static final int MAX_QUOTED = 60;

    private static final Pattern TITLE = WORDS.words("(?<credit>{credit-note})|(?<other>{receipt}|{offer})|{invoice}");

    /** A "payment advice" below an invoice is its tear-off slip. */
    private static final Pattern OWN_LINE = WORDS.pattern("(?!.*advice)\\W*(?:{credit-note}|{receipt}|{offer})\\W*");

    private static final Pattern BEFORE_TITLE =
            Pattern.compile("(?:.*(?: {3}|[-|] )|subject: .*|(?:\\W*\\p{L}+ ){0,2}|\\W*)");
    private static final Pattern AMOUNT_AT_END = Pattern.compile("\\d[.,]\\d\\d\\W{0,4}$");
    private static final Pattern EXCUSE = WORDS.words("{excuse}");
    private static final Pattern PAID = WORDS.words("{paid}");
    private static final Pattern ASKS = WORDS.words("{asks}");
    private static final Pattern THANKS = WORDS.words("{thanks}");
    private static final Pattern SENTENCE_END = Pattern.compile("(?<=\\p{L}{3}[.!]) ");
    private static final Pattern PAY_TO = WORDS.pattern("\\b{pay-to}:? {1,2}(?!po |p\\.o)(\\p{L}{2})");
    private static final String OTHER_RECEIVER = "The money may be owed to another receiver";
    private static final String NO_BILL = "It may be no invoice";
    private static final Map<Pattern, String> STAMPS = stamps();

    private PrintedDoubts() {}

    private static Map<Pattern, String> stamps() {
        Map<Pattern, String> stamps = new LinkedHashMap<>();
        stamps.put(PAID, "It may be paid already");
        stamps.put(WORDS.words("{settled}"), "It may be paid or collected by another method");
        stamps.put(WORDS.words("{void}"), "It may be void");
        stamps.put(WORDS.words("{collected}"), "The seller may collect it");
        stamps.put(WORDS.words("{in-credit}"), "It may be a credit balance, or have nothing due");
        stamps.put(WORDS.words("{no-bill}"), NO_BILL);
        stamps.put(WORDS.words("{correction}"), "It may correct an invoice that was paid");
        stamps.put(WORDS.words("{other-receiver}"), OTHER_RECEIVER);
        return stamps;
    }

    /** A paper is an open bill if it calls an amount due. So is a titled invoice with a total, if it says how to pay or says no more. */
    static List<String> about(List<String> lines, List<PrintedAmounts.Printed> amounts, @Nullable BigDecimal due) {
        List<String> doubts = new ArrayList<>();
        Optional<Matcher> title = title(lines);
        title.filter(found -> found.group("credit") != null || found.group("other") != null)
                .map(Matcher::group)
                .or(() -> lines.stream()
                        .limit(TITLE_LINES)
                        .filter(line -> OWN_LINE.matcher(Folding.of(line)).matches())
                        .findFirst())
                .ifPresent(words -> doubts.add(because(NO_BILL, words)));
        doubts.addAll(stampsIn(lines, due));
        Set<AmountLabel> labels = amounts.stream()
                .filter(one -> due != null && one.value().compareTo(due) == 0)
                .map(PrintedAmounts.Printed::label)
                .collect(Collectors.toSet());
        boolean change = amounts.stream().anyMatch(one -> one.label() == AmountLabel.CHANGE)
                && amounts.stream().anyMatch(one -> one.label() == AmountLabel.TENDERED);
        if (change || (labels.contains(AmountLabel.TENDERED) && !labels.contains(AmountLabel.DUE))) {
            doubts.add("It may be paid already: it shows a payment of the whole amount.");
        }
        if (due != null && due.signum() <= 0) {
            doubts.add("It shows a credit balance, or nothing due.");
        }
        if (doubts.isEmpty()
                && !labels.contains(AmountLabel.DUE)
                && (title.isEmpty()
                        || labels.stream().noneMatch(label -> label.score > 0)
                        || !asksOrEndsAtTotal(lines))) {
            doubts.add("Nothing in it shows that it is an open bill.");
        }
        return doubts;
    }

    /** Without a request for payment, words after the total may say that none is needed. */
    private static boolean asksOrEndsAtTotal(List<String> lines) {
        int total = IntStream.range(0, lines.size())
                .filter(i -> AmountLabel.of(lines.get(i)).isTotal())
                .max()
                .orElse(lines.size());
        return lines.stream().anyMatch(line -> ASKS.matcher(Folding.of(line)).find())
                || lines.stream()
                        .skip(total + 1L)
                        .allMatch(line -> !line.matches(".*(?:\\p{L}{4}|\\p{IsHan}).*")
                                || AmountLabel.of(line) == AmountLabel.PART
                                || THANKS.matcher(Folding.of(line)).find());
    }

    /** The first stamp of each kind. A payment of another amount than the one that is due is an earlier or a partial one. */
    static List<String> stampsIn(List<String> lines, @Nullable BigDecimal due) {
        Map<String, String> found = new LinkedHashMap<>();
        for (int i = 0; i < lines.size(); i++) {
            // A label's amount may stand on the next line, and a stamp's letters may be spaced out.
            boolean amountBelow =
                    i + 1 < lines.size() && lines.get(i + 1).matches("\\D{0,5}[\\d.,' ]+[.,]\\d\\d\\D{0,5}");
            String line = (lines.get(i) + (amountBelow ? " " + lines.get(i + 1) : ""))
                    .replaceAll("(?<=(?:^| )\\p{Lu}) (?=\\p{Lu}(?: |$))", "");
            for (String sentence : SENTENCE_END.split(line)) {
                String folded = Folding.of(sentence);
                STAMPS.forEach((stamp, doubt) -> {
                    Matcher words = stamp.matcher(folded);
                    if (words.find()
                            && !isExcused(folded, words)
                            && !((stamp.equals(PAID) || isInItem(sentence, words)) && paysAnother(sentence, due))) {
                        found.putIfAbsent(doubt, because(doubt, sentence.substring(words.start(), words.end())));
                    }
                });
            }
        }
        return List.copyOf(found.values());
    }

    /** A cheque that is made out to another name than the seller's pays someone else. */
    static List<String> aboutReceiver(List<String> lines, List<String> sellers) {
        return lines.stream()
                .flatMap(line -> PAY_TO.matcher(Folding.of(line))
                        .results()
                        .filter(name -> Character.isUpperCase(line.charAt(name.start(1))))
                        .map(name -> line.substring(name.start(1))))
                .filter(name -> !sellers.isEmpty()
                        && sellers.stream().noneMatch(seller -> Names.mentions(seller, name.split("[ ,.]")[0])))
                .limit(1)
                .map(name -> because(OTHER_RECEIVER, name))
                .toList();
    }

    /** The title of an e-mail's subject. */
    static List<String> aboutSubject(String subject) {
        return title(List.of("Subject: " + subject))
                .filter(found -> found.group("other") != null || found.group("credit") != null)
                .map(found -> because(NO_BILL, found.group()))
                .stream()
                .toList();
    }

    static boolean isCreditNote(List<String> lines) {
        return title(lines).filter(found -> found.group("credit") != null).isPresent();
    }

    static boolean hasTitle(List<String> lines) {
        return title(lines).filter(found -> found.group("other") == null).isPresent();
    }

    /** The first title says what the paper is. Later ones refer to other papers, as an invoice does to its delivery note. */
    private static Optional<Matcher> title(List<String> lines) {
        for (String line :
                lines.stream().limit(2L * TITLE_LINES).map(Folding::of).toList()) {
            Matcher title = TITLE.matcher(line);
            while (title.find() && !AMOUNT_AT_END.matcher(line).find()) {
                boolean bill = title.group("credit") == null && title.group("other") == null;
                if (bill
                        || BEFORE_TITLE
                                .matcher(line.substring(0, title.start()))
                                .matches()) {
                    return Optional.of(title);
                }
            }
        }
        return Optional.empty();
    }

    /** As in "Cancelled visit   30.00". A stamp that is printed across an item is in capitals. */
    private static boolean isInItem(String sentence, Matcher stamp) {
        return sentence.substring(stamp.start()).matches("\\p{L}\\p{Ll}.*\\d[.,]\\d\\d\\W{0,4}")
                && sentence.substring(stamp.end()).matches(" \\p{Ll}.*   .*");
    }

    /** An excuse counts only in the stamp's own column. */
    private static boolean isExcused(String folded, Matcher stamp) {
        int start = Math.max(0, folded.lastIndexOf("   ", stamp.start()));
        int end = folded.indexOf("   ", stamp.end());
        return EXCUSE.matcher(folded.substring(start, end < 0 ? folded.length() : end))
                .find();
    }

    private static boolean paysAnother(String sentence, @Nullable BigDecimal due) {
        List<AmountSpan> amounts = AmountScanner.inTable(sentence, Currency.getInstance("USD")).stream()
                .filter(span -> span.hasCurrency() || span.in(sentence).matches(".*\\d[.,]\\d\\d"))
                .toList();
        return due != null
                && !amounts.isEmpty()
                && amounts.stream()
                        .flatMap(span -> span.readings().stream())
                        .allMatch(one -> one.value().compareTo(due) != 0);
    }

    private static String because(String doubt, String words) {
        return doubt + ": it says \""
                + words.substring(0, Math.min(words.length(), MAX_QUOTED)).strip() + "\".";
    }
}

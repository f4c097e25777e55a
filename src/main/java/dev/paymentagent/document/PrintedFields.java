package dev.paymentagent.document;

import dev.paymentagent.language.Folding;
import dev.paymentagent.language.WordLists;
import dev.paymentagent.payment.BankAccounts;
import dev.paymentagent.payment.SepaText;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds an invoice's seller, number, due date and bank accounts by the words that usually label them. */
final class PrintedFields {

    static final WordLists WORDS = new WordLists("/document-words.txt");

    private static final int TOP_LINES = 40;
    private static final int MAX_NAME = 100;
    private static final Pattern NUMBER_LABEL = WORDS.pattern(
            "(?<!\\p{L})(?:{invoice}(?: \\(\\d+\\))?[ .-]*{number}|{number}[ .]*(?:de |di |de la )?{invoice})(?!\\p{L})[ .:#°]*");
    private static final Pattern HEADING = WORDS.pattern(
            "(?<!\\p{L})(?:{invoice}|receipt)(?!\\p{L}|-)(?:[^:]{1,40}? (?:nr|no)\\.)?[ :#]*|(?=\\binv-?\\d[\\d-])|^ *no\\. ?");
    private static final Pattern OF_ANOTHER = WORDS.words("{not-now}|{correction}|original|ref\\w*|zu|ursprung\\w*");
    private static final String NOT_A_NUMBER =
            "(?!(?:\\d{1,2}[./-]\\d{1,2}[./-]\\d{2,4}|\\d{4}-\\d\\d-\\d\\d|[\\d,]+[.,]\\d\\d)(?![\\p{L}\\d./-]))";
    private static final String GROUP =
            NOT_A_NUMBER + "(?=[\\p{L}/_.-]*\\d)[\\p{L}\\d](?:[\\p{L}\\d]|[/_.-](?=[\\p{L}\\d])){0,40}+(?!,\\d|:\\d)";

    /** A number may have a series before it and spaces inside it, as "FT A2026/27" and "2026 / 118" have. */
    private static final Pattern NUMBER = Pattern.compile("(?:\\p{Lu}{1,4}(?: | ?[/-] ?))?" + GROUP
            + "(?:(?: ?[/-] ?| (?!\\d\\d?\\S{0,2} \\p{L}|\\d\\b))" + GROUP + "){0,4}");

    private static final Pattern SELLER_LABEL = WORDS.pattern(
            "(?:^|(?<= {3})){seller}(?: ?:|$|(?= {3})) *|^ *+.{0,60}?(?:invoice|bill|receipt).{0,30}? from +");
    private static final Pattern BUYER_LABEL = WORDS.pattern("(?:^|(?<= {3})){buyer}(?:/\\p{L}+)?(?: ?: *|$|(?= {3}))");
    private static final Pattern COMPANY = WORDS.pattern("^.{2,80}?\\b{company}\\b\\.?");
    private static final Pattern NOT_A_NAME =
            WORDS.words("{invoice}|{receipt}|{offer}|{seller}$|{date}|{total}|{not-a-name}|\\d{5,}|:");
    private static final Pattern BANK_CODE = WORDS.pattern("\\b{bank-code}\\b\\D{0,24}(\\d(?:[ -]?\\d){5,8})\\b");
    private static final Pattern ACCOUNT_NUMBER = WORDS.pattern(
            "(?<!customer |client |your )\\b{account}\\b(?:(?!{bank-code})\\D){0,12}(\\d(?:[ -]?\\d){5,16})\\b");
    /** A sort code or a routing number, and then the account number. Their labels may head columns, or be left out. */
    private static final Pattern CODE_AND_NUMBER =
            Pattern.compile("(?<![\\d-])(\\d\\d-\\d\\d-\\d\\d|(?<!\\d )\\d{9}(?=   )) +(\\d{7,17})\\b");

    private static final Pattern NUMBER_ALONE = WORDS.pattern("\\bbank {account}\\b\\D{0,12}(\\d{6,17})\\b");
    private static final Pattern DUE_LABEL = WORDS.pattern("{due-date}");
    private static final Pattern DATE_LABEL = WORDS.words("{date}");
    private static final Pattern MONEY = Pattern.compile("\\d[.,]\\d\\d(?![.,]?\\d)");
    private static final Pattern CELL = Pattern.compile("\\S+(?: {1,2}\\S+)*");
    private static final Pattern DATE = Pattern.compile(
            "[ :.]*(?:(\\d{4})-(\\d\\d)-(\\d\\d)|(\\d\\d?)([./-])(\\d\\d?)\\5(\\d{4})|(\\d\\d?)(?:\\.|st|nd|rd|th)? (\\p{L}+)\\.?,? (\\d{4})|(\\p{L}+)\\.? (\\d\\d?)(?:st|nd|rd|th)?,? (\\d{4}))");
    private static final Pattern IBAN =
            Pattern.compile("(?i)(IBAN\\W{0,4})?(?<![A-Z\\d])([A-Z]{2} ?\\d{2}(?:[\\h\\v.-]{0,3}[A-Z\\d]){11,30})");
    private static final List<Locale> LANGUAGES = Stream.of("en", "de", "fr", "es", "it", "nl")
            .map(Locale::forLanguageTag)
            .toList();
    private static final Set<String> COUNTRIES = Set.of(Locale.getISOCountries());

    private static final Pattern CREDITOR_REFERENCE = Pattern.compile("\\bRF\\d\\d(?: ?[A-Z\\d]){1,21}\\b");

    private PrintedFields() {}

    /** The lines with the buyer's label and name blanked, so that the buyer is never taken for the seller. */
    static List<String> withoutBuyer(List<String> lines) {
        List<String> kept = new ArrayList<>(lines);
        for (int i = 0; i < Math.min(lines.size(), TOP_LINES); i++) {
            Matcher label = BUYER_LABEL.matcher(Folding.of(lines.get(i)));
            if (label.find()) {
                Value name = valueAt(lines, i, label);
                kept.set(
                        name.line(),
                        kept.get(name.line())
                                .replace(name.words(), " ".repeat(name.words().length())));
                kept.set(
                        i,
                        kept.get(i).substring(0, label.start())
                                + " ".repeat(label.group().length())
                                + kept.get(i).substring(label.end()));
            }
        }
        return kept;
    }

    /** The labelled sellers. If there are none, the companies, and then the first lines that could be a name. */
    static List<String> sellers(List<String> lines) {
        List<String> top = lines.stream().limit(TOP_LINES).toList();
        List<String> labelled = valuesAfter(SELLER_LABEL, top)
                .map(name -> name.words()
                        .replaceFirst("\\s*[<\\[(,].*|(?<=\\p{L}{4})\\. .*| for .*", "")
                        .replace("\"", ""))
                .filter(PrintedFields::couldBeName)
                .toList();
        List<String> cells = top.stream()
                .takeWhile(line -> !MONEY.matcher(line).find())
                .flatMap(line ->
                        CELL.matcher(line.replaceFirst(": +", ": ")).results().limit(1))
                .map(MatchResult::group)
                .toList();
        Stream<String> companies = top.stream()
                .flatMap(line -> CELL.matcher(line.replaceFirst(": +", ": ")).results())
                .map(MatchResult::group)
                .flatMap(line -> COMPANY.matcher(Folding.of(line)).results().map(name -> line.substring(0, name.end())))
                .map(name -> name.replaceFirst("^\\p{L}+: *", ""));
        return !labelled.isEmpty()
                ? labelled
                : Stream.concat(
                                companies.filter(PrintedFields::couldBeName).limit(2),
                                cells.stream()
                                        .filter(PrintedFields::couldBeName)
                                        .limit(2))
                        .toList();
    }

    static boolean isCompany(String name) {
        return COMPANY.matcher(Folding.of(name)).find();
    }

    /** A number is only a guess unless its own label stands before it. */
    static Invoice.@Nullable Id number(List<String> lines) {
        return Stream.concat(numbers(NUMBER_LABEL, lines, false), numbers(HEADING, lines, true))
                .findFirst()
                .orElse(null);
    }

    /** Whether two numbers each head a line or a column, and a total stands between them. */
    static boolean hasSeveralNumbers(List<String> lines) {
        List<Invoice.Id> own = Stream.concat(numbers(NUMBER_LABEL, lines, false), numbers(HEADING, lines, true))
                .filter(number -> Stream.of(number.evidence().split(" {3,}"))
                        .anyMatch(column -> column.contains(number.value())
                                && column.length() < number.value().length() + 25))
                .toList();
        return own.stream()
                .anyMatch(later -> !later.value().equals(own.get(0).value())
                        && later.guessed() == own.get(0).guessed()
                        && IntStream.range(lines.indexOf(own.get(0).evidence()), lines.indexOf(later.evidence()))
                                .anyMatch(i -> AmountLabel.of(lines.get(i)).isTotal()));
    }

    private static Stream<Invoice.Id> numbers(Pattern label, List<String> lines, boolean guessed) {
        return valuesAfter(label, lines)
                .filter(value -> !value.words().matches("\\d\\d?\\.? \\p{L}.*")
                        && !OF_ANOTHER.matcher(Folding.of(value.before())).find())
                .flatMap(value -> NUMBER.matcher(value.words())
                        .results()
                        .limit(1)
                        .filter(number -> number.start() == 0)
                        .map(number -> new Invoice.Id(number.group(), guessed, lines.get(value.line()))))
                .limit(100);
    }

    /** A date such as 03/04/2026 is no due date, but it still gives the year of issue. */
    static Invoice.Dates dates(List<String> lines) {
        Optional<Integer> year = valuesAfter(DATE_LABEL, lines)
                .flatMap(value ->
                        Pattern.compile("\\b20\\d\\d\\b").matcher(value.words()).results())
                .map(found -> Integer.valueOf(found.group()))
                .findFirst();
        Optional<LocalDate> due = valuesAfter(DUE_LABEL, lines)
                .map(value -> DATE.matcher(Folding.of(value.words())))
                .filter(Matcher::lookingAt)
                .flatMap(date -> dateOf(date).stream())
                .findFirst();
        return new Invoice.Dates(year.orElse(null), due.orElse(null));
    }

    /** Every IBAN, and each account number beside a sort code or a routing number. A labelled IBAN counts even if it is mistyped. */
    static List<String> bankAccountsIn(String text) {
        Set<String> accounts = new LinkedHashSet<>();
        Matcher match = IBAN.matcher(text.replaceAll("\\p{Cf}+", ""));
        for (int from = 0; accounts.size() <= 100 && match.find(from); from = match.start(2) + 4) {
            String written = match.group(2);
            // The match may run on into the next words, so it is cut where its check digits are right.
            Optional<String> valid = IntStream.rangeClosed(1, written.length())
                    .filter(end -> end == written.length() || !Character.isLetterOrDigit(written.charAt(end)))
                    .mapToObj(end -> BankAccounts.compact(written.substring(0, end)))
                    .filter(account -> BankAccounts.looksLikeIban(account)
                            && COUNTRIES.contains(account.substring(0, 2))
                            && BankAccounts.hasValidCheckDigits(account))
                    .findFirst();
            boolean labelled = match.group(1) != null;
            valid.or(() -> Optional.of(BankAccounts.compact(
                                    written.replaceFirst("(?<=\\d)\\W+\\p{L}{3}(?!\\p{L}? ?\\d{3}).*", "")))
                            .filter(any -> labelled))
                    .ifPresent(accounts::add);
        }
        String folded = Folding.of(text);
        BANK_CODE.matcher(folded).results().limit(100).forEach(bank -> {
            Matcher number = ACCOUNT_NUMBER.matcher(folded).useTransparentBounds(true);
            if (number.region(bank.end(), Math.min(folded.length(), bank.end() + 120))
                            .find()
                    || number.region(Math.max(0, bank.start() - 120), bank.start())
                            .find()) {
                accounts.add(BankAccounts.compact(bank.group(1)) + "/" + BankAccounts.compact(number.group(1)));
            }
        });
        CODE_AND_NUMBER
                .matcher(folded)
                .results()
                .limit(100)
                .forEach(pair -> accounts.add(BankAccounts.compact(pair.group(1)) + "/" + pair.group(2)));
        return accounts.isEmpty()
                ? NUMBER_ALONE
                        .matcher(folded)
                        .results()
                        .limit(100)
                        .map(number -> number.group(1))
                        .toList()
                : List.copyOf(accounts);
    }

    /** @param before the words before the label, in its column */
    private record Value(int line, String words, String before) {}

    private static Stream<Value> valuesAfter(Pattern label, List<String> lines) {
        return IntStream.range(0, lines.size())
                .boxed()
                .flatMap(i -> label.matcher(Folding.of(lines.get(i)))
                        .results()
                        .limit(2)
                        .map(found -> valueAt(lines, i, found)));
    }

    /** What follows a label on its line or, if the label ends the line or heads a column, what stands under it. */
    private static Value valueAt(List<String> lines, int line, MatchResult label) {
        String before = lines.get(line).substring(0, label.start()).replaceFirst(".* {3}", "");
        String rest = lines.get(line)
                .substring(label.end())
                .replaceFirst("^[ :]*", "")
                .replaceFirst(" {3}.*", "");
        boolean headsColumn = !label.group().contains(":")
                && !rest.matches(".*\\d.*")
                && (lines.get(line).startsWith("   ", label.end())
                        || label.group().endsWith("   "));
        if (line + 1 == lines.size() || !(rest.isEmpty() || headsColumn)) {
            return new Value(line, rest, before);
        }
        int column = label.start() - before.length();
        return CELL.matcher(lines.get(line + 1))
                .results()
                .min(Comparator.comparingInt(
                        cell -> Math.max(0, Math.max(cell.start() - label.end(), column - cell.end()))))
                .map(cell -> new Value(line + 1, cell.group(), before))
                .orElse(new Value(line, "", before));
    }

    private static boolean couldBeName(String words) {
        return words.length() <= MAX_NAME
                && words.matches("[^@]*\\p{L}{2}[^@]*")
                && !NOT_A_NAME.matcher(Folding.of(words)).find();
    }

    /** Empty for a date such as 03/04/2026, which is in March in some countries and in April in others. */
    private static Optional<LocalDate> dateOf(Matcher date) {
        if (date.group(1) != null) {
            return dateOf(date.group(1), Integer.parseInt(date.group(2)), date.group(3));
        }
        if (date.group(4) == null) {
            return date.group(8) != null
                    ? dateOf(date.group(10), monthOf(date.group(9)), date.group(8))
                    : dateOf(date.group(13), monthOf(date.group(11)), date.group(12));
        }
        Optional<LocalDate> dayFirst = dateOf(date.group(7), Integer.parseInt(date.group(6)), date.group(4));
        Optional<LocalDate> monthFirst = dateOf(date.group(7), Integer.parseInt(date.group(4)), date.group(6));
        if (date.group(5).equals(".") || monthFirst.isEmpty() || monthFirst.equals(dayFirst)) {
            return dayFirst;
        }
        return dayFirst.isEmpty() ? monthFirst : Optional.empty();
    }

    private static Optional<LocalDate> dateOf(String year, int month, String day) {
        try {
            return Optional.of(LocalDate.of(Integer.parseInt(year), month, Integer.parseInt(day)));
        } catch (DateTimeException impossible) {
            return Optional.empty();
        }
    }

    /** 0 if the word is no month, or the start of none. */
    private static int monthOf(String word) {
        return LANGUAGES.stream()
                .flatMap(language -> Stream.of(Month.values())
                        .filter(month -> word.length() >= 3
                                && Folding.of(month.getDisplayName(TextStyle.FULL, language))
                                        .startsWith(word)))
                .map(Month::getValue)
                .findFirst()
                .orElse(0);
    }

    /** Null unless the text has exactly one. A match may run on into the next word, so it is cut where its check digits are right. */
    static @Nullable String creditorReferenceIn(String text) {
        List<String> found = CREDITOR_REFERENCE
                .matcher(text)
                .results()
                .limit(100)
                .flatMap(match -> Stream.iterate(
                                match.group(),
                                words -> !words.isEmpty(),
                                words -> words.substring(0, Math.max(0, words.lastIndexOf(' '))))
                        .flatMap(words -> SepaText.creditorReference(words).stream())
                        .limit(1))
                .distinct()
                .toList();
        return found.size() == 1 ? found.get(0) : null;
    }
}

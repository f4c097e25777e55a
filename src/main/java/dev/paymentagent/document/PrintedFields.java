package dev.paymentagent.document;

import dev.paymentagent.agent.amounts.Folding;
import dev.paymentagent.payment.BankAccounts;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds an invoice's seller, number, due date and bank accounts by the words that usually label them. */
final class PrintedFields {

    private static final int TOP_LINES = 40;
    private static final int MAX_NAME = 100;
    private static final String INVOICE =
            "(?:invoice|inv|rechnungs?|facture|factura|fattura|factuur|fatura|faktura|receipt|bill|beleg)";
    private static final String NUMBER_WORD = "(?:number|nummer|numero|num|no|nr|n°|nº|n|id|#)";
    private static final Pattern NUMBER_LABEL = Pattern.compile("(?:" + INVOICE + "[ .-]*" + NUMBER_WORD + "|"
            + NUMBER_WORD + "[ .]*(?:de |di |de la )?" + INVOICE + ")(?!\\p{L})[ .:#]*");
    private static final Pattern HEADING =
            Pattern.compile("\\b" + INVOICE + "(?!\\p{L}|-)(?:[^:]{1,40}? (?:nr|no)\\.)?[ :#]+|(?=\\binv-?\\d[\\d-])");
    private static final Pattern NUMBER = Pattern.compile(
            "\\d++(?: \\d{2,6}+(?![./,:-]))+|(?=[\\p{L}/_.-]*\\d)[\\p{L}\\d](?:[\\p{L}\\d/_.-]{0,40}[\\p{L}\\d])?(?![\\p{L}\\d]|,\\d)");
    private static final Pattern DATE_OR_AMOUNT =
            Pattern.compile("\\d{1,2}([./-])\\d{1,2}\\1\\d{2,4}|\\d{4}-\\d\\d-\\d\\d|\\d+\\.\\d\\d");
    private static final Pattern SELLER_LABEL = Pattern.compile(
            "(?:from|seller|supplier|vendor|sold by|von|verkaufer|lieferant|rechnungssteller|fournisseur|vendeur|proveedor|fornitore)(?: ?:|$) *|.{0,60}?(?:invoice|bill|receipt).{0,30}? from +");
    private static final Pattern COMPANY = Pattern.compile(
            "^.{2,80}?\\b(?:gmbh(?: & co\\.? kg)?|ag|ltd|limited|llc|llp|inc|corp|corporation|plc|pty|sarl|sas|s\\.a|s\\.l|srl|s\\.r\\.l|b\\.?v|bhd|oy)\\b\\.?");
    private static final Pattern NOT_A_NAME = Pattern.compile(
            ".*(?:" + INVOICE + "|seller|supplier|verkaufer|page|seite|date|datum|dear|hello|total|:).*|hi\\b.*");
    private static final Pattern CREDIT_NOTE = Pattern.compile(
            "(?:subject: *|tax |kaufmannische |.{1,60} [-|] )?(?:credit (?:note|memo|invoice)|gutschrift|stornorechnung|rechnungs-?korrektur|(?:facture d')?avoir|nota d[ei] credito|creditnota|kreditnota)\\b(?![ :$€£-]*\\d+[.,]\\d\\d$).*");
    private static final Pattern SETTLED = Pattern.compile(
            "(?:status: *)?(?:paid in full|nothing (?:is )?(?:due|to pay)|no payment (?:is )?(?:due|required))\\b.*|balance\\W+(?:[a-z]{3} ?)?0[.,]00\\D*");
    private static final Pattern ACCOUNT_NUMBER = Pattern.compile(
            "(?is)(?:sort code|routing|aba|bsb)\\b.{1,60}?\\b(?:account|acct|a/c)\\D{0,12}(\\d{6,17})\\b");
    private static final Pattern DUE_LABEL = Pattern.compile(
            "due(?: date| on| by)?|pay(?:able|ment)? (?:by|before)|remit (?:by|until)|fallig\\w*(?: am| bis)?|zahlbar (?:\\w+ ){0,4}?bis(?: zum)?|echeance|vencimiento|scadenza|vervaldatum");
    private static final Pattern DATE = Pattern.compile(
            "[ :.]*(?:(\\d{4})-(\\d\\d)-(\\d\\d)|(\\d\\d?)([./-])(\\d\\d?)\\5(\\d{4})|(\\d\\d?)(?:\\.|st|nd|rd|th)? (\\p{L}+)\\.?,? (\\d{4})|(\\p{L}+)\\.? (\\d\\d?)(?:st|nd|rd|th)?,? (\\d{4}))");
    private static final Pattern IBAN =
            Pattern.compile("(?i)(IBAN\\W{0,4})?(?<![A-Z\\d])([A-Z]{2} ?\\d{2}(?:[\\h\\v.-]{0,3}[A-Z\\d]){11,30})");
    private static final List<Locale> LANGUAGES = Stream.of("en", "de", "fr", "es", "it", "nl")
            .map(Locale::forLanguageTag)
            .toList();
    private static final Set<String> COUNTRIES = Set.of(Locale.getISOCountries());

    private PrintedFields() {}

    static boolean isCreditNote(List<String> lines) {
        return lines.stream()
                .limit(TOP_LINES)
                .flatMap(line -> Stream.of(line.split(" {3,}")))
                .anyMatch(part -> CREDIT_NOTE.matcher(Folding.of(part)).matches());
    }

    static boolean isSettled(List<String> lines) {
        return lines.stream().anyMatch(line -> SETTLED.matcher(Folding.of(line)).matches());
    }

    /** A labelled seller, or else the first company, or else the first line that could be a name. */
    static @Nullable String seller(List<String> lines) {
        List<String> top = lines.stream()
                .limit(TOP_LINES)
                .map(line -> line.replaceFirst(": +", ": ").split(" {3,}", 2)[0])
                .toList();
        return valuesAfter(SELLER_LABEL, top, Matcher::lookingAt)
                .map(name ->
                        name.replaceFirst("\\s*[<\\[(,].*|\\. .*| for .*", "").replace("\"", ""))
                .filter(PrintedFields::couldBeName)
                .findFirst()
                .or(() -> top.stream()
                        .flatMap(line ->
                                COMPANY.matcher(Folding.of(line)).results().map(name -> line.substring(0, name.end())))
                        .map(name -> name.replaceFirst("^\\p{L}+: *", ""))
                        .filter(PrintedFields::couldBeName)
                        .findFirst())
                .or(() -> top.stream().filter(PrintedFields::couldBeName).findFirst())
                .orElse(null);
    }

    static @Nullable String number(List<String> lines) {
        return Stream.concat(
                        valuesAfter(NUMBER_LABEL, lines, Matcher::find),
                        lines.stream().flatMap(line -> valuesAfter(HEADING, List.of(line), Matcher::find)))
                .map(NUMBER::matcher)
                .filter(Matcher::lookingAt)
                .map(Matcher::group)
                .filter(number -> !DATE_OR_AMOUNT.matcher(number).matches())
                .findFirst()
                .orElse(null);
    }

    static @Nullable LocalDate dueDate(List<String> lines) {
        return valuesAfter(DUE_LABEL, lines, Matcher::find)
                .map(rest -> DATE.matcher(Folding.of(rest)))
                .filter(Matcher::lookingAt)
                .flatMap(date -> dateOf(date).stream())
                .findFirst()
                .orElse(null);
    }

    /** Every IBAN, and each account number that follows a sort code or a routing number. A labelled IBAN counts even if it is mistyped. */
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
        ACCOUNT_NUMBER.matcher(text).results().limit(100).forEach(number -> accounts.add(number.group(1)));
        return List.copyOf(accounts);
    }

    /** What follows each label, on its line or, if the label ends the line, on the next. */
    private static Stream<String> valuesAfter(Pattern label, List<String> lines, Predicate<Matcher> search) {
        return IntStream.range(0, lines.size()).boxed().flatMap(i -> {
            Matcher match = label.matcher(Folding.of(lines.get(i)));
            if (!search.test(match)) {
                return Stream.empty();
            }
            String rest = lines.get(i).substring(match.end());
            // A label that ends its line is in the last column, so its value is in the last column of the next.
            return Stream.of(
                    rest.matches("[ :]*") && i + 1 < lines.size()
                            ? lines.get(i + 1).replaceFirst(".* {3}", "")
                            : rest);
        });
    }

    private static boolean couldBeName(String words) {
        return words.length() <= MAX_NAME
                && words.matches("[^@]*\\p{L}{2}[^@]*")
                && !NOT_A_NAME.matcher(Folding.of(words)).matches();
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
}

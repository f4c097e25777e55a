package dev.paymentagent.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paymentagent.admission.Turns;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.PayeeScope;
import dev.paymentagent.decision.Candidate;
import dev.paymentagent.decision.Document;
import dev.paymentagent.json.RequestText;
import dev.paymentagent.language.CardNumbers;
import dev.paymentagent.language.Redaction;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payment.BankAccounts;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.Sha256;
import java.time.Duration;
import java.util.Currency;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Reads a request's document, and finds its seller in the directory.  */
@Service
public class DocumentService {

    /** Reading takes processor time and tens of megabytes, so only a few documents are read at once. */
    private static final int AT_ONCE = 2;

    private static final Duration MAX_WAIT = Duration.ofSeconds(10);
    private static final int MAX_PAYEES = 3;
    private static final int MAX_BANK_ACCOUNTS = 20;

    private final Semaphore readers = new Semaphore(AT_ONCE, true);
    private final PayeeRepository payees;

    private final DocumentSettings settings;
    private final DocumentKeeper keeper;

    /** @param text redacted, for the model. Empty if no model is to read it
     * @param whyUnread what to tell the caller if the document is only pictures */
    public record Read(Document document, String text, String whyUnread) {}

    DocumentService(PayeeRepository payees, DocumentSettings settings, DocumentKeeper keeper) {
        this.settings = settings;
        this.keeper = keeper;
        this.payees = payees;
    }

    /** Only the payees that the caller may pay are matched, so that it cannot probe the directory. */
    public Read read(DocumentRequest request, Caller caller, Currency defaultCurrency) {
        byte[] content = request.content();
        if (content.length > DocumentRequest.MAX_BYTES) {
            throw DocumentProblems.tooLarge("must be at most 10 MB");
        }
        InvoiceReader reader = new InvoiceReader(defaultCurrency, new ScanReader(settings));
        Invoice invoice = Turns.take(
                readers,
                MAX_WAIT,
                "Too many documents are being read.",
                () -> request.text() != null ? reader.readText(request.text()) : reader.readFile(content));
        if (invoice.remarks().bankAccounts().size() > MAX_BANK_ACCOUNTS) {
            throw DocumentProblems.tooLarge(
                    "names more than " + MAX_BANK_ACCOUNTS + " bank accounts. Send one invoice");
        }
        String text = settings.sendToModel() ? Redaction.apply(invoice.text()) : "";
        Document document =
                documentOf(invoice, Sha256.of(content), caller.powers().payees(), text.getBytes(UTF_8).length);
        keeper.keep(caller.name(), content, document, invoice.text());
        return new Read(document, text, reader.scans().whyUnread());
    }

    private Document documentOf(Invoice invoice, String sha256, PayeeScope scope, int textLength) {
        boolean exact = invoice.kind().exact();
        String seller = invoice.sellers().stream()
                .filter(name ->
                        !exact && !ids(scope, payees.mentionedIn(name).stream()).isEmpty())
                .findFirst()
                .or(() -> invoice.sellers().stream().findFirst())
                .orElse(null);
        List<String> inName = seller == null ? List.of() : ids(scope, payees.mentionedIn(seller).stream());
        // In printed text, an identifier could be the buyer's, or anyone's.
        List<String> identified = ids(scope, payees.identifiedIn(invoice.searchable()).stream());
        List<String> certain = Stream.concat(
                        (exact ? invoice.sellers().stream() : Stream.ofNullable(seller))
                                .flatMap(name -> ids(scope, payees.named(name).stream()).stream()),
                        identified.stream().filter(id -> exact || inName.contains(id)))
                .distinct()
                .toList();
        // If the seller is plainly a company, a payee that is named elsewhere is a product or a way to pay.
        List<String> elsewhere = exact || (seller != null && PrintedFields.isCompany(seller))
                ? List.of()
                : ids(scope, payees.mentionedIn(invoice.searchable()).stream());
        List<String> possible = exact && !certain.isEmpty()
                ? certain
                : Stream.of(certain, inName, identified, elsewhere)
                        .flatMap(List::stream)
                        .distinct()
                        .toList();
        Invoice.Id number = Optional.ofNullable(invoice.number())
                .filter(found -> isUsableNumber(found.value()))
                .orElse(null);
        Candidate due = invoice.candidates().stream().findFirst().orElse(null);

        return new Document(
                sha256,
                seller == null ? null : shown(seller),
                number == null ? null : number.value(),
                invoice.due(),
                due == null ? null : due.currency(),
                invoice.dates().due(),
                !invoice.kind().creditNote() && (due == null || due.amount().signum() > 0),
                exact,
                invoice.candidates().stream()
                        .map(one -> new Candidate(one.amount(), one.currency(), shown(one.evidence())))
                        .toList(),
                possible.stream().limit(MAX_PAYEES).toList(),
                certain.size() == 1 && possible.size() == 1,
                invoice.remarks().bankAccounts().stream()
                        .map(DocumentService::withoutCardNumber)
                        .toList(),
                exact
                        ? null
                        : new Document.Evidence(
                                seller == null ? null : shown(lineWith(seller, invoice)),
                                number == null ? null : shown(number.evidence())),
                notesOf(invoice, number, textLength));
    }

    private static Document.Notes notesOf(Invoice invoice, Invoice.@Nullable Id number, int textLength) {
        Invoice.Remarks remarks = invoice.remarks();
        PageCurrency page = invoice.currency();
        boolean inOtherCurrency = invoice.candidates().stream()
                .limit(1)
                .anyMatch(due -> !Objects.equals(due.currency(), page.currency()));
        return new Document.Notes(
                remarks.doubts().stream().map(DocumentService::shown).toList(),
                remarks.unread(),
                number == null || number.guessed(),
                invoice.dates().yearOfIssue(),
                inOtherCurrency ? null : page.mark(),
                page.likely(),
                textLength,
                invoice.candidates().stream()
                        .skip(1)
                        .filter(one -> AmountLabel.of(one.evidence()).score < 0)
                        .map(Candidate::amount)
                        .toList(),
                Optional.ofNullable(invoice.paymentReference())
                        .filter(DocumentService::isUsableNumber)
                        .orElse(null),
                invoice.kind().scanned() ? true : null);
    }

    private static String lineWith(String seller, Invoice invoice) {
        return invoice.searchable()
                .lines()
                .filter(line -> line.contains(seller))
                .findFirst()
                .orElse(seller);
    }

    private static String withoutCardNumber(String account) {
        if (account.contains("/")) {
            return account.substring(0, account.indexOf('/') + 1)
                    + withoutCardNumber(account.substring(account.indexOf('/') + 1));
        }
        boolean iban = BankAccounts.looksLikeIban(account) && BankAccounts.hasValidCheckDigits(account);
        boolean safe = iban
                || (account.length() <= 34 && Redaction.ofCardNumbers(account).equals(account));
        return safe ? account : "*" + account.substring(account.length() - 4);
    }

    private static List<String> ids(PayeeScope scope, Stream<Payee> found) {
        return found.map(Payee::id).filter(scope::includes).distinct().toList();
    }

    /** The same rules as for an {@code invoice_number} in a request. */
    private static boolean isUsableNumber(String number) {
        return number.length() <= RequestText.MAX_LENGTH
                && number.matches("\\P{C}*[\\p{L}\\p{N}]\\P{C}*")
                && !CardNumbers.writtenAsCardIn(number);
    }

    /** Short, on one line, and without personal data. */
    private static String shown(String words) {
        String line = Redaction.apply(
                words.replaceAll("[\\p{C}\\p{Z}&&[^\\u200d]]+", " ").strip());
        return line.codePointCount(0, line.length()) <= RequestText.MAX_LENGTH
                ? line
                : line.substring(0, line.offsetByCodePoints(0, RequestText.MAX_LENGTH));
    }
}

package dev.paymentagent.document;

import dev.paymentagent.agent.api.Candidate;
import dev.paymentagent.agent.api.Document;
import dev.paymentagent.agent.language.CardNumbers;
import dev.paymentagent.agent.language.Redaction;
import dev.paymentagent.caller.PayeeScope;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payment.BankAccounts;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.RequestText;
import dev.paymentagent.support.Sha256;
import java.time.Duration;
import java.util.Currency;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.stereotype.Service;

/** Reads a request's document, and finds its seller in the directory. Only the result is kept. */
@Service
public class DocumentService {

    /** Reading takes processor time and tens of megabytes, so only a few documents are read at once. */
    private static final int AT_ONCE = 2;

    private static final Duration MAX_WAIT = Duration.ofSeconds(10);
    private static final int MAX_PAYEES = 3;
    private static final int MAX_BANK_ACCOUNTS = 20;

    private final Semaphore readers = new Semaphore(AT_ONCE, true);
    private final PayeeRepository payees;

    DocumentService(PayeeRepository payees) {
        this.payees = payees;
    }

    /** @param scope the payees that the caller may pay. No other is matched, so that a caller cannot probe the directory */
    public Document read(DocumentRequest request, PayeeScope scope, Currency defaultCurrency) {
        byte[] content = request.content();
        if (content.length > DocumentRequest.MAX_BYTES) {
            throw DocumentProblems.tooLarge("must be at most 10 MB");
        }
        InvoiceReader reader = new InvoiceReader(defaultCurrency);
        Invoice invoice =
                inTurn(() -> request.text() != null ? reader.readText(request.text()) : reader.readFile(content));
        if (invoice.bankAccounts().size() > MAX_BANK_ACCOUNTS) {
            throw DocumentProblems.tooLarge(
                    "names more than " + MAX_BANK_ACCOUNTS + " bank accounts. Send one invoice");
        }
        List<String> certain = ids(
                scope,
                Stream.concat(
                        invoice.seller() == null ? Stream.empty() : payees.named(invoice.seller()).stream(),
                        payees.identifiedIn(invoice.searchable()).stream()));
        List<String> possible = certain.isEmpty() || !invoice.exact() ? mentioned(invoice, scope) : List.of();
        List<String> sellers = Stream.concat(certain.stream(), possible.stream())
                .distinct()
                .limit(MAX_PAYEES)
                .toList();
        Candidate due =
                invoice.candidates().isEmpty() ? null : invoice.candidates().get(0);
        return new Document(
                Sha256.of(content),
                invoice.seller() == null ? null : shown(invoice.seller()),
                Optional.ofNullable(invoice.number())
                        .filter(DocumentService::isUsableNumber)
                        .orElse(null),
                due == null ? null : due.amount(),
                due == null ? null : due.currency(),
                invoice.dueDate(),
                !invoice.nothingOwed() && (due == null || due.amount().signum() > 0),
                invoice.exact(),
                invoice.candidates().stream()
                        .map(one -> new Candidate(one.amount(), one.currency(), shown(one.evidence())))
                        .toList(),
                sellers,
                sellers.size() == 1
                        && !certain.isEmpty()
                        && (invoice.exact() || isNamedAsSeller(sellers.get(0), invoice)),
                invoice.bankAccounts().stream()
                        .map(DocumentService::withoutCardNumber)
                        .toList(),
                invoice.evidence() == null ? null : shown(invoice.evidence()));
    }

    private static Document.Evidence shown(Document.Evidence lines) {
        return new Document.Evidence(
                lines.seller() == null ? null : shown(lines.seller()),
                lines.number() == null ? null : shown(lines.number()));
    }

    /** In printed text, an identifier could be the buyer's, or anyone's. */
    private boolean isNamedAsSeller(String payeeId, Invoice invoice) {
        return invoice.seller() != null
                && payees.mentionedIn(invoice.seller()).stream()
                        .anyMatch(payee -> payee.id().equals(payeeId));
    }

    private static String withoutCardNumber(String account) {
        boolean iban = BankAccounts.looksLikeIban(account) && BankAccounts.hasValidCheckDigits(account);
        boolean safe = iban
                || (account.length() <= 34 && Redaction.ofCardNumbers(account).equals(account));
        return safe ? account : "*" + account.substring(account.length() - 4);
    }

    /** The payees in the seller's name, and then those elsewhere in a printed invoice, whose seller is only a guess. */
    private List<String> mentioned(Invoice invoice, PayeeScope scope) {
        return ids(
                scope,
                Stream.of(invoice.seller(), invoice.exact() ? null : invoice.searchable())
                        .filter(Objects::nonNull)
                        .flatMap(text -> payees.mentionedIn(text).stream()));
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

    private Invoice inTurn(Supplier<Invoice> reading) {
        try {
            if (readers.tryAcquire(MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS)) {
                try {
                    return reading.get();
                } finally {
                    readers.release();
                }
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        throw new RefusedException(
                ErrorCode.OVERLOADED, "Too many documents are being read. Please try again shortly.");
    }
}

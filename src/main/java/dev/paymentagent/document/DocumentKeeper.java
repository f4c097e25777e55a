package dev.paymentagent.document;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.decision.Document;
import dev.paymentagent.language.CardNumbers;
import dev.paymentagent.language.Redaction;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.RefusedException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.springframework.stereotype.Component;

/** Stores a document when it is read, because its payment may come only with a later answer. One that gets no payment is soon deleted. */
@Component
class DocumentKeeper {
    private static final Duration DAY = Duration.ofDays(1);
    private static final long MOST_BYTES_A_DAY = 1024L * 1024 * 1024;
    private static final int LONGEST_TEXT = 20_000;

    private final DocumentRepository documents;
    private final Transactions transactions;
    private final DocumentSettings settings;
    private final Clock clock;

    DocumentKeeper(DocumentRepository documents, Transactions transactions, DocumentSettings settings, Clock clock) {
        this.documents = documents;
        this.transactions = transactions;
        this.settings = settings;
        this.clock = clock;
    }

    /** A card's number must never be stored, so a document that gives one is not kept. */
    void keep(String caller, byte[] content, Document read, String text) {
        Instant now = clock.instant();
        if (!settings.keep()
                || documents.isKeptUntil(read.sha256(), now.plus(DAY))
                || CardNumbers.givenAsCardIn(text)) {
            return;
        }
        if (documents.bytesSentSince(caller, now.minus(DAY)) + content.length > MOST_BYTES_A_DAY) {
            throw new RefusedException(
                    ErrorCode.RATE_LIMITED,
                    "This caller has sent 1 GB of documents in the last 24 hours, which is the most that is kept.",
                    Duration.ofHours(1));
        }
        String words = read.exact()
                ? fieldsOf(read)
                : text.codePoints()
                        .filter(sign -> sign != 0)
                        .limit(LONGEST_TEXT)
                        .mapToObj(Character::toString)
                        .collect(joining());
        KeptDocument summary = new KeptDocument(
                read.sha256(), InvoiceReader.mediaTypeOf(content), content.length, Redaction.ofCardNumbers(words));
        transactions.run(() -> documents.put(summary, content, caller, now, now.plus(DAY.multipliedBy(2))));
    }

    /** An e-invoice has no text that a person could read. */
    private static String fieldsOf(Document invoice) {
        return "Seller: %s\nInvoice number: %s\n%s\nDue date: %s\nAccounts: %s"
                .formatted(
                        requireNonNullElse(invoice.seller(), "none"),
                        requireNonNullElse(invoice.number(), "none"),
                        invoice.candidates().get(0).evidence(),
                        Objects.toString(invoice.dueDate(), "none"),
                        invoice.bankAccounts().isEmpty() ? "none" : String.join(", ", invoice.bankAccounts()));
    }
}

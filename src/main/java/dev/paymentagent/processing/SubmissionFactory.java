package dev.paymentagent.processing;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.PolicyRegistry;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.Powers;
import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.decision.Document;
import dev.paymentagent.decision.Order;
import dev.paymentagent.document.DocumentService;
import dev.paymentagent.json.Json;
import dev.paymentagent.json.RequestText;
import dev.paymentagent.language.CardNumbers;
import dev.paymentagent.language.Names;
import dev.paymentagent.language.NoCardNumber;
import dev.paymentagent.language.OrderReader;
import dev.paymentagent.language.Redaction;
import dev.paymentagent.ledger.CompanyAccount;
import dev.paymentagent.ledger.Schedule;
import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.ProviderOptions;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.run.Submission;
import dev.paymentagent.web.IdempotencyKeyHeader;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Currency;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Turns a caller's valid request into a submission. It finds the payer, redacts the text, and hashes the key and the request. */
@Component
public class SubmissionFactory {

    private final PolicyRegistry policies;
    private final PaymentProvider provider;
    private final PaymentQueryService payments;
    private final DocumentService documents;
    private final CompanyAccount company;

    SubmissionFactory(
            PolicyRegistry policies,
            PaymentProvider provider,
            PaymentQueryService payments,
            DocumentService documents,
            CompanyAccount company) {
        this.documents = documents;
        this.policies = policies;
        this.provider = provider;
        this.payments = payments;
        this.company = company;
    }

    public Submission payment(Caller caller, Entrance entrance, @Nullable String key, PaymentRequest request) {
        String keyHash = keyHash(caller, key);
        return submission(caller, request, entrance, keyHash);
    }

    public Submission refund(
            Caller caller, Entrance entrance, @Nullable String key, String paymentId, RefundRequest request) {
        String keyHash = keyHash(caller, key);
        payments.requireRefundable(caller, paymentId);
        return check(caller, paymentId, request).submission(entrance, keyHash, null, null);
    }

    /** A preview has no key. */
    public Submission refund(Caller caller, Entrance entrance, @Nullable String key, ChargeRefundRequest request) {
        String keyHash = entrance == Entrance.PREVIEW ? null : keyHash(caller, key);
        if (request.reason() == ProviderOptions.RefundReason.FRAUDULENT
                && (entrance == Entrance.MCP || caller.token() != null)) {
            throw new InvalidInputException(
                    "reason cannot be fraudulent over MCP or with a token, because the provider would block the customer");
        }
        return check(caller, request.charge(), request.refund(), request.options())
                .submission(entrance, keyHash, null, null);
    }

    public Submission preview(Caller caller, PaymentRequest request) {
        return submission(caller, request, Entrance.PREVIEW, null);
    }

    private Submission submission(Caller caller, PaymentRequest request, Entrance entrance, @Nullable String keyHash) {
        if (request.document() == null) {
            return check(caller, request).submission(entrance, keyHash, null, null);
        }
        requireInstructions(caller);
        Currency usual = policies.of(caller).defaultCurrency();
        DocumentService.Read read = documents.read(request.document(), caller, usual);
        boolean statesAmount = request.amount() != null
                || !OrderReader.read(redacted("instruction", requireNonNullElse(request.instruction(), "")), usual)
                        .amounts()
                        .isEmpty();
        if (read.document().isOnlyPictures() && !statesAmount) {
            throw new InvalidInputException("document has no text. " + read.whyUnread());
        }
        return check(caller, request, read.document())
                .submission(entrance, keyHash, null, null)
                .withDocumentText(read.text());
    }

    /** For a request that has no document. */
    public CheckedRequest check(Caller caller, PaymentRequest request) {
        return check(caller, request, null);
    }

    private CheckedRequest check(Caller caller, PaymentRequest request, @Nullable Document document) {
        CustomerScope scope = scopeOf(caller, request);
        Payer payer = payer(caller, request, scope);
        String reference = request.reference();
        boolean currencyAssumed = document != null && request.amount() != null && request.currency() == null;
        boolean mayUseBank =
                scope == null && request.payer() == null && company.find().isPresent();
        AgentRequest.Details details = new AgentRequest.Details(
                request.invoiceNumber(),
                request.memo(),
                Boolean.TRUE.equals(request.holdDuringOutage()),
                document,
                payAt(request),
                waitUpTo(request),
                null,
                currencyAssumed ? true : null,
                scope,
                unlessNone(request.options()),
                mayUseBank ? true : null);
        String instruction = request.instruction() != null || request.amount() != null
                ? request.instruction()
                : "Pay this invoice" + (request.payee() == null ? "" : " to " + request.payee());
        if (instruction != null) {
            requireInstructions(caller);
            AgentRequest.Instruction redacted = new AgentRequest.Instruction(redacted("instruction", instruction));
            // A card number could be guessed from its hash, so the fingerprint leaves it out too.
            return new CheckedRequest(
                    new AgentRequest(caller.name(), redacted, reference, payer, details),
                    fingerprint(
                            request,
                            details,
                            "instruction",
                            Redaction.ofCardNumbers(instruction),
                            reference,
                            request.payer()));
        }
        Currency currency =
                request.currency() == null ? policies.of(caller).defaultCurrency() : Money.currency(request.currency());
        Order order = new Order(new Money(requireNonNull(request.amount()), currency), request.payee());
        String payee = order.payee() == null ? null : Names.key(order.payee());
        return new CheckedRequest(
                new AgentRequest(caller.name(), order, reference, payer, details),
                fingerprint(request, details, "order", order.money().toString(), payee, reference, request.payer()));
    }

    public CheckedRequest check(Caller caller, String paymentId, RefundRequest request) {
        return check(caller, paymentId, request, ProviderOptions.NONE);
    }

    private CheckedRequest check(Caller caller, String paymentId, RefundRequest request, ProviderOptions options) {
        AgentRequest.Refund refund = new AgentRequest.Refund(paymentId, request.amount());
        AgentRequest.Details details = new AgentRequest.Details(
                null,
                request.memo(),
                Boolean.TRUE.equals(request.holdDuringOutage()),
                null,
                payAt(request),
                waitUpTo(request),
                null,
                null,
                caller.scope(),
                unlessNone(options),
                null);
        return new CheckedRequest(
                new AgentRequest(caller.name(), refund, request.reference(), null, details),
                fingerprint(details, "refund", paymentId, refund.amount(), request.reference()));
    }

    /** The stored form of a caller's key. A key may be left out only on the sandbox. */
    public @Nullable String keyHash(Caller caller, @Nullable String given) {
        if (given == null) {
            if (provider.simulated()) {
                return null;
            }
            throw new RefusedException(
                    ErrorCode.IDEMPOTENCY_KEY_REQUIRED, "Send an Idempotency-Key, and the same one on every retry.");
        }
        String key = given.strip();
        // The IETF draft writes the header as a quoted string.
        if (key.length() >= 2 && key.startsWith("\"") && key.endsWith("\"")) {
            key = key.substring(1, key.length() - 1).replaceAll("\\\\([\"\\\\])", "$1");
        }
        // Each customer's tokens have their own keys, so that no key can fetch or block another customer's payment.
        CustomerScope scope = caller.scope();
        Object owner = scope == null ? caller.name() : List.of(caller.name(), scope.name());
        return Sha256.of(Json.write(List.of(owner, RequestText.clean(IdempotencyKeyHeader.NAME, key))));
    }

    Submission refundPreview(Caller caller, String paymentId, RefundRequest request) {
        payments.requireRefundable(caller, paymentId);
        return check(caller, paymentId, request).submission(Entrance.PREVIEW, null, null, null);
    }

    static void requireInstructions(Caller caller) {
        if (!caller.powers().instructions()) {
            throw new RefusedException(ErrorCode.FORBIDDEN, Powers.ONLY_FIELDS);
        }
    }

    /** This is not Bean Validation, because a text that is too long is a 413. */
    static String redacted(String field, String text) {
        if (text.codePointCount(0, text.length()) > PaymentRequest.MAX_INSTRUCTION) {
            throw new RefusedException(
                    ErrorCode.TOO_LARGE,
                    field
                            + " must be at most 2,000 characters. Send an invoice as the text of a request's document. Of a ticket, send only the newest message.");
        }
        if (CardNumbers.givenAsCardIn(text)) {
            throw new InvalidInputException(field + " " + NoCardNumber.RULE);
        }
        return Redaction.apply(text);
    }

    private static @Nullable Instant payAt(WaitFields request) {
        OffsetDateTime time = request.payAt();
        return time == null ? null : time.toInstant().truncatedTo(ChronoUnit.MILLIS);
    }

    private static @Nullable Duration waitUpTo(WaitFields request) {
        String wait = request.waitUpTo();
        return wait == null ? null : Schedule.parseWait(wait);
    }

    private static @Nullable ProviderOptions unlessNone(ProviderOptions options) {
        return ProviderOptions.NONE.equals(options) ? null : options;
    }

    /** A token's customer can be narrowed, and never changed. */
    private static @Nullable CustomerScope scopeOf(Caller caller, PaymentRequest request) {
        Payer named = request.payer();
        CustomerScope given = named != null
                ? CustomerScope.of(named)
                : request.customer() == null ? null : CustomerScope.parse(request.customer());
        CustomerScope own = caller.scope();
        if (own == null) {
            // Exact fields with a payer can reach nobody else.
            return named != null && request.instruction() == null ? null : given;
        }
        if (given == null || (named == null && given.name().equals(own.name()))) {
            return own;
        }
        // Only the provider could tell whose a payment method is.
        if (named != null || !own.ids().contains(given.name())) {
            throw new RefusedException(
                    ErrorCode.FORBIDDEN, "This token is for one customer. Leave out customer and payment_method.");
        }
        return own.narrowedTo(given);
    }

    /** Null if the customer's default payment method is to be looked up, or if nobody can be charged. */
    private @Nullable Payer payer(Caller caller, PaymentRequest request, @Nullable CustomerScope scope) {
        Payer named = request.payer();
        Payer bound = caller.payer();
        if (bound == null) {
            if ((named != null || (scope != null && request.instruction() == null)) && !caller.mayNamePayer()) {
                throw new RefusedException(
                        ErrorCode.FORBIDDEN,
                        "This caller may not name a payer. An admin can bind it to one, or give it the power name_payer.");
            }
            return named != null || scope != null
                    ? named
                    : provider.defaultPayer().orElse(null);
        }
        if (named != null
                && !named.equals(bound)
                && !named.equals(new Payer(bound.customer(), bound.paymentMethod()))) {
            throw new RefusedException(
                    ErrorCode.FORBIDDEN, "This caller is bound to one payer. Leave out customer and payment_method.");
        }
        return bound;
    }

    /** Stored keys hold this hash, so what goes into it must never change. */
    private static String fingerprint(AgentRequest.Details details, @Nullable Object... parts) {
        List<@Nullable Object> all = new ArrayList<>(Arrays.asList(parts));
        if (details.invoiceNumber() != null || details.memo() != null) {
            all.add(Arrays.asList(details.invoiceNumber(), details.memo()));
        }
        // wait_up_to is left out, so that a retry may add it.
        if (details.payAt() != null) {
            all.add(details.payAt().toString());
        }
        if (details.options() != null) {
            all.add(details.options());
        }
        return Sha256.of(Json.write(all));
    }

    /** A document counts by its hash and not by its reading, so that a retry matches after the reader has changed. */
    private static String fingerprint(PaymentRequest request, AgentRequest.Details details, @Nullable Object... parts) {
        String sent = fingerprint(details, parts);
        if (request.customer() != null && request.paymentMethod() == null) {
            sent = Sha256.of(sent + CustomerScope.parse(request.customer()).name());
        }
        return details.document() == null
                ? sent
                : Sha256.of(sent + details.document().sha256());
    }
}

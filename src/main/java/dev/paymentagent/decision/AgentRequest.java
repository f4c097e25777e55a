package dev.paymentagent.decision;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.json.HasStoredForm;
import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.ProviderOptions;
import dev.paymentagent.payment.Rail;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a caller asked for.
 *
 * @param payer null only where no charge can follow
 */
public record AgentRequest(
        String caller,
        Command command,
        @Nullable String reference,
        @Nullable Payer payer,
        Details details) implements HasStoredForm {

    /**
     * What a request holds beside its command. A model sees none of it but the amounts of a document.
     *
     * @param currencyAssumed true if a document came with an amount in fields, and with no currency
     * @param scope the customer to whom the request is confined, if it is
     * @param mayUseBank true if the company has a bank account, and the request names no customer
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Details(
            @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
            String invoiceNumber,

            @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
            String memo,

            boolean holdDuringOutage,
            @Nullable Document document,
            @Nullable Instant payAt,
            @Nullable Duration waitUpTo,
            @Nullable String firstWords,
            @Nullable Boolean currencyAssumed,
            @Nullable CustomerScope scope,
            @Nullable ProviderOptions options,
            @Nullable Boolean mayUseBank) {

        public static final Details NONE =
                new Details(null, null, false, null, null, null, null, null, null, null, null);

        /** For the next turn of a conversation, which keeps the words of the first, and what the last turn read. */
        public Details following(String words, Decision last) {
            return new Details(
                    invoiceNumber != null ? invoiceNumber : last.invoiceNumber(),
                    memo,
                    holdDuringOutage,
                    last.document(),
                    payAt,
                    waitUpTo,
                    requireNonNullElse(firstWords, words),
                    null,
                    scope,
                    options,
                    mayUseBank);
        }

        private Details confinedTo(CustomerScope customer) {
            return new Details(
                    invoiceNumber,
                    memo,
                    holdDuringOutage,
                    document,
                    payAt,
                    waitUpTo,
                    firstWords,
                    currencyAssumed,
                    customer,
                    options,
                    mayUseBank);
        }
    }

    public AgentRequest(String caller, Command command, @Nullable String reference, @Nullable Payer payer) {
        this(caller, command, reference, payer, Details.NONE);
    }

    public sealed interface Command permits Instruction, Order, Refund, Reply {

        /** The command in one line, for people. */
        String text();
    }

    /** Text for the agent to read. It is already redacted, so the run's record holds exactly what was decided on. */
    public record Instruction(String text) implements Command {}

    /**
     * With no amount, it refunds all that is left.
     *
     * @param paymentId our id for the charge, the provider's, or an order number
     */
    public record Refund(String paymentId, @Nullable BigDecimal amount) implements Command {

        @Override
        public String text() {
            return "Refund " + (amount == null ? "" : amount + " of ") + paymentId;
        }
    }

    /** A later turn of a conversation. */
    public sealed interface Reply extends Command {

        /** The run whose question this replies to. */
        String runId();
    }

    public record Confirmation(String runId, Choice choice) implements Reply {
        @Override
        public String text() {
            return "Confirmed: " + choice.intent().describe();
        }
    }

    /** An answer in words. The text is already redacted. */
    public record Answer(String runId, String text, Question question) implements Reply {}

    public @Nullable CustomerScope scope() {
        return details.scope();
    }

    public AgentRequest forCustomer(CustomerScope resolved, @Nullable Payer charged) {
        return new AgentRequest(caller, command, reference, charged, details.confinedTo(resolved));
    }

    /** The payers to choose from. There are none unless several customers share the request's address. */
    public List<Payer> possiblePayers() {
        return payer != null || details.scope() == null
                ? List.of()
                : details.scope().payers();
    }

    public boolean mayUseBank() {
        return Boolean.TRUE.equals(details.mayUseBank());
    }

    public Rail railOf(Intent intent) {
        Payee payee = intent.payee();
        return mayUseBank() && payee != null && payee.takesBankTransferOf(intent.money()) ? Rail.BANK : Rail.PROVIDER;
    }

    /** The request in one line, for people. */
    public String goal() {
        return command.text();
    }

    /** The goal, after the words that began its conversation. An approver needs both. */
    public String goalInContext() {
        return details.firstWords() == null ? goal() : details.firstWords() + "\n" + goal();
    }

    /** When to pay, if not now. A confirmed choice may have a time of its own. */
    public @Nullable Instant payAt() {
        return command instanceof Confirmation confirmation
                        && confirmation.choice().payAt() != null
                ? confirmation.choice().payAt()
                : details.payAt();
    }

    /** Whether the payment may be stored now and sent later. */
    public boolean mayWait() {
        return payAt() != null || details.waitUpTo() != null;
    }

    /** Exactly one of the five kinds of command is set. */
    public record Stored(
            String caller,
            @Nullable String instruction,
            @Nullable Order order,
            @Nullable Refund refund,
            @Nullable String reference,
            @Nullable Payer payer,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Details details,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Confirmation confirmation,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Answer answer) {}

    @Override
    public Stored storedForm() {
        return new Stored(
                caller,
                command instanceof Instruction instruction ? instruction.text() : null,
                command instanceof Order order ? order : null,
                command instanceof Refund refund ? refund : null,
                reference,
                payer,
                details.equals(Details.NONE) ? null : details,
                command instanceof Confirmation confirmation ? confirmation : null,
                command instanceof Answer answer ? answer : null);
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static AgentRequest from(Stored stored) {
        Instruction instruction = stored.instruction() == null ? null : new Instruction(stored.instruction());
        List<Command> commands = Stream.<Command>of(
                        instruction, stored.order(), stored.refund(), stored.confirmation(), stored.answer())
                .filter(Objects::nonNull)
                .toList();
        if (commands.size() != 1) {
            throw new InvalidInputException(
                    "exactly one of instruction, order, refund, confirmation and answer must be set");
        }
        return new AgentRequest(
                stored.caller(),
                commands.get(0),
                stored.reference(),
                stored.payer(),
                requireNonNullElse(stored.details(), Details.NONE));
    }
}

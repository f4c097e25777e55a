package dev.paymentagent.mcp;

import dev.paymentagent.agent.PolicyRegistry;
import dev.paymentagent.budget.BudgetResponse;
import dev.paymentagent.budget.BudgetService;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.Limits;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.payee.PayeeEntry;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.processing.ApprovalService;
import dev.paymentagent.processing.ErrorDetail;
import dev.paymentagent.processing.PaymentQueryService;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.processing.ResponseFactory;
import dev.paymentagent.web.Page;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The tools by which an agent learns what it may do, and takes back a payment that waits. */
@Component
class ControlTools {

    private static final int PAYEES_PER_PAGE = 50;

    record PayeeSearch(@Nullable String query, @Nullable String cursor) {}

    /** An agent has no use for a payee's account, so it is left out. */
    record PayeeSummary(String id, String name, List<String> aliases) {}

    record Allowances(List<BudgetResponse> data, Map<String, Limits> limits) {}

    private final BudgetService budgets;
    private final PolicyRegistry policies;
    private final PayeeRepository payees;
    private final PaymentQueryService payments;
    private final ApprovalService approvals;
    private final ResponseFactory responses;

    ControlTools(
            BudgetService budgets,
            PolicyRegistry policies,
            PayeeRepository payees,
            PaymentQueryService payments,
            ApprovalService approvals,
            ResponseFactory responses) {
        this.budgets = budgets;
        this.policies = policies;
        this.payees = payees;
        this.payments = payments;
        this.approvals = approvals;
        this.responses = responses;
    }

    ToolResult getBudgets(Caller caller) {
        return ToolResult.of(
                new Allowances(budgets.binding(caller), policies.of(caller).limits()));
    }

    ToolResult listPayees(Caller caller, PayeeSearch search) {
        return ToolResult.of(Page.of(
                PAYEES_PER_PAGE,
                limit -> payees.search(caller.powers().payees(), search.query(), search.cursor(), limit).stream()
                        .map(PayeeEntry::payee)
                        .toList(),
                Payee::id,
                payee -> new PayeeSummary(payee.id(), payee.name(), payee.aliases())));
    }

    ToolResult withdrawPayment(Caller caller, String paymentId) {
        Payment payment = payments.get(caller, paymentId);
        // Otherwise a customer's ticket could cancel that customer's own scheduled bill.
        boolean sameToken = caller.token() == null
                || caller.token().id().equals(payment.terms().source().tokenId());
        PaymentResult result = payment.terms().caller().equals(caller.name()) && sameToken
                ? approvals.withdraw(caller.name(), paymentId)
                : new PaymentResult.PaymentProblem(
                        ErrorDetail.of(
                                ErrorCode.FORBIDDEN,
                                "Only the caller or the token that made a payment can withdraw it."),
                        payment);
        return ToolResult.of(responses.result(result));
    }
}

package dev.paymentagent.processing;

import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.Tool;
import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.decision.Order;
import dev.paymentagent.payment.Customer;
import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.RefusedException;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.stereotype.Service;

/** Asks the provider who a request's customer is, and how that customer pays. */
@Service
public class CustomerService {

    /** The charges of each are a request to the provider. */
    private static final int MAX_SHARING_AN_ADDRESS = 25;

    private final PaymentTool paymentTool;
    private final CallerRegistry callers;

    CustomerService(PaymentTool paymentTool, CallerRegistry callers) {
        this.paymentTool = paymentTool;
        this.callers = callers;
    }

    /** Any address may be a guest's, but an id must be one that the provider has. */
    public CustomerScope requireKnown(CustomerScope given) {
        return given.needsLookUp()
                ? resolve(given)
                : paymentTool
                        .findCustomer(given.name())
                        .map(found -> given)
                        .orElseThrow(CustomerService::noSuchCustomer);
    }

    CustomerScope resolve(CustomerScope given) {
        return given.needsLookUp() ? given.resolvedTo(customersOf(given)) : given;
    }

    /** Fixes the customer's ids and default payment method. Later turns, an approval and a schedule all keep these. */
    public AgentRequest resolve(AgentRequest request) {
        CustomerScope given = request.scope();
        if (given == null || request.command() instanceof AgentRequest.Reply) {
            return request;
        }
        if (!mayBill(request)) {
            return request.forCustomer(resolve(given), request.payer());
        }
        List<Customer> customers = customersOf(given);
        CustomerScope scope = given.needsLookUp() ? given.resolvedTo(customers) : given;
        // A token keeps the customers that it was made for, whoever has the address now.
        List<Customer> own = customers.stream()
                .filter(customer -> scope.ids().contains(customer.id()))
                .toList();
        if (own.isEmpty() && request.command() instanceof Order) {
            throw noSuchCustomer();
        }
        List<Payer> payers = own.stream()
                .flatMap(customer -> Stream.ofNullable(customer.defaultPayer()))
                .toList();
        return own.size() > 1
                ? request.forCustomer(scope.choosingAmong(payers), null)
                : request.forCustomer(scope, payers.isEmpty() ? null : payers.get(0));
    }

    private boolean mayBill(AgentRequest request) {
        return request.payer() == null
                && !(request.command() instanceof AgentRequest.Refund)
                && callers.named(request.caller())
                        .filter(caller ->
                                caller.mayNamePayer() && caller.powers().mayUse(Tool.PROCESS_PAYMENT))
                        .isPresent();
    }

    private List<Customer> customersOf(CustomerScope scope) {
        List<Customer> found = scope.email() == null
                ? paymentTool.findCustomer(scope.name()).stream().toList()
                : paymentTool.findCustomers(scope.email());
        if (found.size() > MAX_SHARING_AN_ADDRESS) {
            throw new RefusedException(
                    ErrorCode.INVALID_REQUEST,
                    "More than " + MAX_SHARING_AN_ADDRESS + " customers have this address. Name one of them by id.");
        }
        return found;
    }

    private static RefusedException noSuchCustomer() {
        return new RefusedException(
                ErrorCode.INVALID_REQUEST, "customer names nobody who is a customer at the provider");
    }
}

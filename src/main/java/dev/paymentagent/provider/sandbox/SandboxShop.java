package dev.paymentagent.provider.sandbox;

import dev.paymentagent.payment.Customer;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.ProviderAnswer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A small shop with its own checkout, so that a ticket can be refunded with no Stripe account. Its charges are not stored, and
 * count in none of the sandbox's totals. They are always a few days old.
 */
final class SandboxShop {

    static final String ORDER = "order_id";
    static final String DESCRIPTION = "description";

    private record Shopper(String id, String name, String email) {}

    private record Sale(String customer, String order, String amount, String description, int daysAgo) {}

    private static final List<Shopper> SHOPPERS = List.of(
            new Shopper("cus_jane", "Jane Example", "jane@example.com"),
            new Shopper("cus_sam", "Sam Example", "sam@example.com"),
            new Shopper("cus_north", "Example Ltd, North", "accounts@example.com"),
            new Shopper("cus_south", "Example Ltd, South", "accounts@example.com"));

    private static final List<Sale> SALES = List.of(
            new Sale("cus_jane", "7285", "18.50", "Two mugs", 20),
            new Sale("cus_jane", "7301", "49.00", "Desk lamp", 3),
            new Sale("cus_jane", "7301", "49.00", "Desk lamp", 3),
            new Sale("cus_sam", "7302", "120.00", "Office chair", 2),
            new Sale(Customer.guestId("guest@example.com"), "7303", "32.00", "Wall clock", 2),
            new Sale("cus_north", "7304", "75.00", "Printer paper", 1),
            new Sale("cus_south", "7305", "64.00", "Toner", 1));

    private SandboxShop() {}

    static Stream<SandboxEntry> charges(Instant now) {
        return IntStream.range(0, SALES.size()).mapToObj(index -> {
            Sale sale = SALES.get(index);
            Movement movement = new Movement(
                    SandboxEntry.OUTSIDE,
                    PaymentKind.CHARGE,
                    Money.of(sale.amount(), "USD"),
                    payerOf(sale.customer()),
                    null,
                    "sbx_shop_" + (index + 1),
                    null,
                    Map.of(ORDER, sale.order(), DESCRIPTION, sale.description()));
            return new SandboxEntry(
                    movement,
                    ProviderAnswer.Kind.PAID,
                    null,
                    now.truncatedTo(ChronoUnit.DAYS)
                            .minus(Duration.ofDays(sale.daysAgo()))
                            .plusSeconds(60L * index));
        });
    }

    /** Any id is a customer of the sandbox, and has a default payment method. */
    static Payer payerOf(String customer) {
        return Payer.of(
                customer,
                SandboxProvider.DEFAULT_PAYER.paymentMethod(),
                SHOPPERS.stream()
                        .filter(shopper -> shopper.id().equals(customer))
                        .map(Shopper::name)
                        .findFirst()
                        .orElse(null));
    }

    static List<Customer> customersWith(String email) {
        return SHOPPERS.stream()
                .filter(shopper -> Customer.sameAddress(email, shopper.email()))
                .map(shopper -> new Customer(shopper.id(), payerOf(shopper.id())))
                .toList();
    }
}

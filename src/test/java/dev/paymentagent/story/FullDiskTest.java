package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.testing.Response;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

class FullDiskTest extends AbstractControlsTest {

    private static final List<String> WRITES = List.of("insert on payments", "delete on idempotency_keys");

    @Test
    void aPaidKeyIsStillAnsweredAfterAnotherRequestsClaimCouldNotBeReleased() {
        Response paid = billing.key("paid").pay("5");

        WRITES.forEach(
                write -> execute("create trigger '%1$s' before %1$s begin select raise(abort, 'The disk is full'); end"
                        .formatted(write)));
        try {
            assertThat(billing.key("unlucky").say("Pay $6").status()).isGreaterThanOrEqualTo(500);
            assertThat(billing.key("paid").pay("5").at("id")).isEqualTo(paid.at("id"));
        } finally {
            WRITES.forEach(write -> execute("drop trigger '" + write + "'"));
        }

        assertThat(billing.key("unlucky").say("Pay $6").summary()).isEqualTo("201 succeeded yes");
        assertThat(charged()).containsExactly("5.00", "6.00");
    }

    private void execute(String sql) {
        service.bean(Transactions.class)
                .run(() -> service.bean(JdbcClient.class).sql(sql).update());
    }
}

package dev.paymentagent.budget;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.web.EditCondition;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class BudgetControllerTest extends ControllerSlice {

    @Autowired
    BudgetService service;

    @Autowired
    BudgetEditor editor;

    @Test
    void everyRoleReadsAndOnlyAnAdminWrites() {
        assertOpenOnlyTo("GET /budgets", "client", "approver", "operator", "admin");
        assertOpenOnlyTo("GET /budgets/cap", "client", "approver", "operator", "admin");
        Stream.of("PUT /budgets/cap", "DELETE /budgets/cap", "POST /budgets/backtest")
                .forEach(route -> assertOpenOnlyTo(route, "admin"));
    }

    @Test
    void eachOutcomeHasItsStatus() {
        when(service.get(any(), any(), any())).thenThrow(RefusedException.notFound("budget"));

        assertReply(as("client", "GET /budgets/cap"), 404, "{code: 'not_found'}");
        assertReply(
                as("admin", "PUT /budgets/cap", "{'window': 'day'}"),
                400,
                "{detail: 'max_amount or max_count is required'}");
        assertThat(as("admin", "DELETE /budgets/cap?reason=Unused")).hasStatus(204);
        verify(editor).delete(new Actor("admin", "Unused"), "cap", EditCondition.NONE);
    }
}

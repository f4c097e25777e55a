package dev.paymentagent.batch;

import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.when;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.testing.ControllerSlice;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

@Import(BatchController.class)
@MockitoBean(types = {BatchService.class, BatchApprovalService.class, BatchRepository.class})
class BatchControllerTest extends ControllerSlice {
    @Autowired
    BatchService service;

    @Test
    void aClientOrdersAndAnApproverDecides() {
        when(service.create(any(), any())).thenThrow(new InvalidInputException("no rows"));

        Stream.of("POST /batches", "POST /batches/x/submit", "POST /batches/x/cancel")
                .forEach(route -> assertOpenOnlyTo(route, "client"));
        assertOpenOnlyTo("POST /batches/x/approve", "approver");
        assertOpenOnlyTo("POST /batches/x/reject", "approver", "operator");
        assertOpenOnlyTo("GET /batches", "client", "approver", "operator", "admin");
    }
}

package dev.paymentagent.erasure;

import dev.paymentagent.testing.ControllerSlice;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

@WebMvcTest(ErasureController.class)
@MockitoBean(types = {PersonFinder.class, ErasureService.class})
class ErasureControllerTest extends ControllerSlice {

    @Test
    void onlyAnAdminErases() {
        assertOpenOnlyTo("POST /erasures", "admin");
    }

    @Test
    void itTakesOnePersonAndAReason() {
        assertReply(as("admin", "POST /erasures", "{'payee': 'dana'}"), 400, "{detail: 'reason is required'}");
        for (String people : List.of("", "'payee': 'dana', 'customer': 'cus_1', ")) {
            assertReply(
                    as("admin", "POST /erasures", "{" + people + "'reason': 'Asked.'}"),
                    400,
                    "{detail: 'payee or customer is required, but not both'}");
        }
    }
}

package dev.paymentagent.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.AbstractServiceTest;
import dev.paymentagent.testing.NodeTools;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** Drives the MCP server with the official JavaScript SDK. */
class OfficialMcpClientIT extends AbstractServiceTest {

    @DynamicPropertySource
    static void caller(DynamicPropertyRegistry registry) {
        register(registry, TestService.caller("shop", "client"));
    }

    @Test
    void theOfficialClientCanUseEveryTool() throws Exception {
        Process node = NodeTools.start("mcp-client.mjs", service.client().baseUrl() + "/mcp", "shop-key");
        try {
            Response seen =
                    new Response(200, null, new String(node.getInputStream().readAllBytes(), UTF_8));

            assertThat(node.waitFor()).isZero();
            assertThat(Stream.of(
                                    "protocol",
                                    "tools",
                                    "preview/structuredContent/decision",
                                    "paid/structuredContent/status",
                                    "retried/structuredContent/replayed",
                                    "denied/isError",
                                    "refund/structuredContent/kind",
                                    "got/structuredContent/refunded",
                                    "found/structuredContent/data/1/amount",
                                    "circuits/structuredContent/overall_status",
                                    "budgets/structuredContent/limits/USD/per_day",
                                    "withdrawn/structuredContent/status",
                                    "payees/isError",
                                    "answered/structuredContent/amount",
                                    "unknown")
                            .map(seen::at))
                    .containsExactly(
                            "2025-11-25",
                            "10",
                            "pay",
                            "succeeded",
                            "true",
                            "true",
                            "refund",
                            "12.50",
                            "12.50",
                            "ALL_CLOSED",
                            "50000",
                            "cancelled",
                            "false",
                            "7.00",
                            "-32602");
            assertThat(service.sandbox().status().charges()).isEqualTo(2);
        } finally {
            node.destroyForcibly();
        }
    }
}

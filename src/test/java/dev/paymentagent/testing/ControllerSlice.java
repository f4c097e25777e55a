package dev.paymentagent.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.paymentagent.admission.RejectionCounter;
import dev.paymentagent.agent.PolicyRegistry;
import dev.paymentagent.audit.AuditLog;
import dev.paymentagent.budget.Backtest;
import dev.paymentagent.budget.BudgetEditor;
import dev.paymentagent.budget.BudgetService;
import dev.paymentagent.calendar.CompanyCalendar;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.CallerRepository;
import dev.paymentagent.caller.CallerService;
import dev.paymentagent.caller.CallerSettings;
import dev.paymentagent.caller.MoneySettings;
import dev.paymentagent.caller.SsoSettings;
import dev.paymentagent.caller.TokenRepository;
import dev.paymentagent.caller.TokenService;
import dev.paymentagent.caller.Tool;
import dev.paymentagent.caller.ToolSwitches;
import dev.paymentagent.caller.UnknownNames;
import dev.paymentagent.circuit.CircuitReportService;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.document.DocumentRepository;
import dev.paymentagent.document.DocumentService;
import dev.paymentagent.incident.RestoreService;
import dev.paymentagent.incident.SuspensionService;
import dev.paymentagent.ledger.CompanyAccount;
import dev.paymentagent.ledger.Movements;
import dev.paymentagent.ledger.PaymentFinder;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.ledger.TransferReversals;
import dev.paymentagent.payee.PayeeImportService;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payee.PayeeService;
import dev.paymentagent.payee.PayeeSettings;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.processing.ApprovalService;
import dev.paymentagent.processing.ApprovalStates;
import dev.paymentagent.processing.ChargeFinder;
import dev.paymentagent.processing.ConversationService;
import dev.paymentagent.processing.CustomerService;
import dev.paymentagent.processing.IdempotencyService;
import dev.paymentagent.processing.PausedRunService;
import dev.paymentagent.processing.PaymentMessages;
import dev.paymentagent.processing.PaymentQueryService;
import dev.paymentagent.processing.PaymentService;
import dev.paymentagent.processing.ResponseFactory;
import dev.paymentagent.processing.SubmissionFactory;
import dev.paymentagent.provider.sandbox.SandboxProvider;
import dev.paymentagent.provider.stripe.StripeWebhooks;
import dev.paymentagent.reconciliation.AdoptionService;
import dev.paymentagent.reconciliation.ChargeFollower;
import dev.paymentagent.reconciliation.ProviderSweep;
import dev.paymentagent.reconciliation.Reconciler;
import dev.paymentagent.reconciliation.ResolutionService;
import dev.paymentagent.reconciliation.ScheduledComparison;
import dev.paymentagent.run.RunQueryService;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.security.SecurityConfiguration;
import dev.paymentagent.web.PublicUrlSettings;
import dev.paymentagent.web.RequestReader;
import dev.paymentagent.webhook.OutboxService;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.mockito.Mockito;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.FilterType;
import org.springframework.context.annotation.Import;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.servlet.assertj.MockMvcTester;

/**
 * The web layer alone, with the real key check and mock services. Subclasses share one context. The API keys are
 * "client-key", "approver-key", "operator-key" and "admin-key", and each belongs to a caller that is named after its one role.
 */
@WebMvcTest(
        excludeFilters =
                @ComponentScan.Filter(
                        type = FilterType.REGEX,
                        pattern = "dev\\.paymentagent\\.(workflow|replay|report|bank|batch|erasure)\\..*Controller"))
@TestPropertySource(properties = "logging.level.root=warn")
@Import({
    ControllerSlice.Beans.class,
    SecurityConfiguration.class,
    RequestReader.class,
    SubmissionFactory.class,
    ResponseFactory.class,
    PaymentMessages.class,
    PaymentQueryService.class,
    UnknownNames.class
})
@MockitoBean(
        types = {
            PaymentService.class,
            ChargeFinder.class,
            CustomerService.class,
            TokenService.class,
            TokenRepository.class,
            ConversationService.class,
            DocumentService.class,
            DocumentRepository.class,
            CompanyAccount.class,
            PayeeImportService.class,
            IdempotencyService.class,
            PaymentRepository.class,
            ApprovalService.class,
            PausedRunService.class,
            ResolutionService.class,
            Reconciler.class,
            PaymentFinder.class,
            ChargeFollower.class,
            ProviderSweep.class,
            ScheduledComparison.class,
            AdoptionService.class,
            RestoreHold.class,
            OutboxService.class,
            RunQueryService.class,
            RunRepository.class,
            CircuitReportService.class,
            PolicyRegistry.class,
            PayeeRepository.class,
            PayeeService.class,
            CallerService.class,
            BudgetService.class,
            Backtest.class,
            Movements.class,
            BudgetEditor.class,
            RestoreService.class,
            SuspensionService.class,
            ApprovalStates.class,
            TransferReversals.class,
            AuditLog.class,
            Transactions.class,
            StripeWebhooks.class,
            RejectionCounter.class
        })
public abstract class ControllerSlice {

    @TestConfiguration
    @EnableWebSecurity
    @EnableConfigurationProperties({
        MoneySettings.class,
        CompanyCalendar.class,
        PayeeSettings.class,
        SsoSettings.class,
        PublicUrlSettings.class
    })
    static class Beans {

        @Bean
        Clock clock() {
            return new FakeClock();
        }

        @Bean
        CallerRegistry callers(PaymentProvider provider, SsoSettings sso, Clock clock) {
            Map<String, String> settings = new HashMap<>();
            for (String role : List.of("client", "approver", "operator", "admin")) {
                settings.put("payments.callers." + role + ".key-sha256", Sha256.of(role + "-key"));
                settings.put("payments.callers." + role + ".roles", role);
                settings.put("payments.callers." + role + ".name-payer", "true");
            }
            CallerRepository nothingStored = mock(CallerRepository.class, call -> switch (call.getMethod()
                    .getName()) {
                case "version" -> "first";
                case "switches" -> new ToolSwitches(Map.of(Tool.REFUND_PAYMENT, List.of("former")));
                default -> Mockito.RETURNS_DEFAULTS.answer(call);
            });
            return new CallerRegistry(
                    new Binder(new MapConfigurationPropertySource(settings))
                            .bindOrCreate("payments", CallerSettings.class),
                    sso,
                    nothingStored,
                    provider,
                    clock);
        }
    }

    @Autowired
    protected MockMvcTester mvc;

    @MockitoBean
    protected SandboxProvider sandbox;

    @BeforeEach
    void nameTheProvider() {
        when(sandbox.name()).thenReturn("sandbox");
        when(sandbox.mode()).thenReturn("test");
        when(sandbox.simulated()).thenReturn(true);
    }

    /** @param route a method and a path, such as "GET /payments" */
    protected MockMvcTester.MockMvcRequestBuilder as(String role, String route) {
        String[] parts = route.split(" ");
        return mvc.method(HttpMethod.valueOf(parts[0]))
                .uri(parts[1])
                .header("Authorization", "Bearer " + role + "-key");
    }

    /** The JSON may be written with single quotes. */
    protected MockMvcTester.MockMvcRequestBuilder as(String role, String route, String json) {
        return as(role, route).contentType(MediaType.APPLICATION_JSON).content(json.replace('\'', '"'));
    }

    /** Checks the status, and that the body has at least these fields, which may be written with single quotes. */
    protected static void assertReply(MockMvcTester.MockMvcRequestBuilder request, int status, String fields) {
        assertThat(request).hasStatus(status).bodyJson().isLenientlyEqualTo(fields);
    }

    /** Checks that an unknown key gets a 401, and that exactly the roles that are not listed get a 403. */
    protected void assertOpenOnlyTo(String route, String... roles) {
        // The query and the body are invalid, so that a route that reads either stops before its service.
        assertReply(as("unknown", route + "?x", "{"), 401, "{code: 'unauthenticated'}");
        assertThat(Stream.of("client", "approver", "operator", "admin")
                        .filter(role -> as(role, route + "?x", "{")
                                        .exchange()
                                        .getResponse()
                                        .getStatus()
                                != 403))
                .as("The roles that may call " + route)
                .containsExactlyInAnyOrder(roles);
    }
}

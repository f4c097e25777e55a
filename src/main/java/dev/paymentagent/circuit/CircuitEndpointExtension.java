package dev.paymentagent.circuit;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.payment.InvalidInputException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.common.circuitbreaker.monitoring.endpoint.CircuitBreakerEndpointResponse;
import io.github.resilience4j.common.circuitbreaker.monitoring.endpoint.CircuitBreakerUpdateStateResponse;
import io.github.resilience4j.common.circuitbreaker.monitoring.endpoint.UpdateState;
import io.github.resilience4j.springboot.circuitbreaker.monitoring.endpoint.CircuitBreakerEndpoint;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;
import org.springframework.dao.DataAccessException;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.transaction.TransactionException;

/**
 * Replaces /actuator/circuitbreakers, and keeps its formats. Resilience4j's own version would change one replica until
 * its next restart, and would create a breaker for any name it was given.
 */
@EndpointWebExtension(endpoint = CircuitBreakerEndpoint.class)
class CircuitEndpointExtension {

    private final CircuitRegistry circuits;
    private final CircuitBreakerEndpoint endpoint;

    CircuitEndpointExtension(CircuitRegistry circuits, CircuitBreakerEndpoint endpoint) {
        this.circuits = circuits;
        this.endpoint = endpoint;
    }

    @ReadOperation
    public CircuitBreakerEndpointResponse read() {
        circuits.tick();
        return endpoint.getAllCircuitBreakers();
    }

    @WriteOperation
    public WebEndpointResponse<CircuitBreakerUpdateStateResponse> change(
            @Selector String name, UpdateState updateState, @Nullable String reason) {
        Circuit circuit = circuits.find(name).orElse(null);
        if (circuit == null) {
            return reply(404, name, null, "No circuit has this name.");
        }
        try {
            Actor operator = Actor.of(operatorName(), reason);
            return switch (updateState) {
                case FORCE_OPEN -> {
                    circuit.forceOpen(operator);
                    yield reply(200, name, State.FORCED_OPEN, "Open on every replica until an operator closes it.");
                }
                case CLOSE -> {
                    circuit.close(operator);
                    yield reply(200, name, State.CLOSED, "Closed on every replica.");
                }
                case DISABLE -> reply(400, name, null, "A circuit cannot be disabled. Use CLOSE or FORCE_OPEN.");
            };
        } catch (InvalidInputException invalid) {
            return reply(400, name, null, requireNonNull(invalid.getMessage()));
        } catch (DataAccessException | TransactionException failure) {
            return reply(503, name, null, "The database did not confirm the change. Send it again.");
        }
    }

    private static String operatorName() {
        Authentication known = requireNonNull(SecurityContextHolder.getContext().getAuthentication());
        return ((Caller) requireNonNull(known.getPrincipal())).name();
    }

    private static WebEndpointResponse<CircuitBreakerUpdateStateResponse> reply(
            int status, String name, @Nullable State state, String message) {
        var body = new CircuitBreakerUpdateStateResponse();
        body.setCircuitBreakerName(name);
        if (state != null) {
            body.setCurrentState(state.name());
        }
        body.setMessage(message);
        return new WebEndpointResponse<>(body, status);
    }
}

package dev.paymentagent.circuit;

import dev.paymentagent.json.EnumNames;
import io.github.resilience4j.circuitbreaker.event.CircuitBreakerEvent;
import io.github.resilience4j.common.circuitbreaker.monitoring.endpoint.CircuitBreakerEventsEndpointResponse;
import io.github.resilience4j.springboot.circuitbreaker.monitoring.endpoint.CircuitBreakerEventsEndpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;

/** Answers an unknown event type with a 400. Resilience4j's own /actuator/circuitbreakerevents gives a 500. */
@EndpointWebExtension(endpoint = CircuitBreakerEventsEndpoint.class)
class EventsEndpointExtension {

    private final CircuitBreakerEventsEndpoint endpoint;

    EventsEndpointExtension(CircuitBreakerEventsEndpoint endpoint) {
        this.endpoint = endpoint;
    }

    @ReadOperation
    public CircuitBreakerEventsEndpointResponse ofType(@Selector String name, @Selector String eventType) {
        CircuitBreakerEvent.Type type = EnumNames.parse(CircuitBreakerEvent.Type.class, "the event type", eventType);
        return endpoint.getEventsFilteredByCircuitBreakerNameAndEventType(name, type.name());
    }
}

package dev.paymentagent.circuit;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.processing.Reads;
import dev.paymentagent.support.web.Bodies;
import dev.paymentagent.support.web.Responses;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class CircuitController {

    private final Reads reads;
    private final Clock clock;

    CircuitController(Reads reads, Clock clock) {
        this.reads = reads;
        this.clock = clock;
    }

    @GetMapping("/circuits")
    ResponseEntity<byte[]> report(@AuthenticationPrincipal Caller caller) {
        return Responses.ok(reads.circuits(caller));
    }

    @PostMapping("/circuits/verify")
    ResponseEntity<byte[]> verify(@AuthenticationPrincipal Caller caller, HttpServletRequest request) {
        return Responses.ok(StateReport.verify(Bodies.json(request), clock.instant(), reads.fallbackAvailable(caller)));
    }
}

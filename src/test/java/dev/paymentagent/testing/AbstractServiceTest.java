package dev.paymentagent.testing;

import static org.springframework.boot.test.context.SpringBootTest.WebEnvironment.RANDOM_PORT;

import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.ActiveProfiles;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.DynamicPropertyRegistry;

/** A test of the whole service over HTTP. Classes with the same settings share one context, emptied before each test. */
@SpringBootTest(webEnvironment = RANDOM_PORT)
@ActiveProfiles("test")
@ContextConfiguration(initializers = ServiceInitializer.class)
public abstract class AbstractServiceTest {

    @Autowired
    protected TestService service;

    @BeforeEach
    protected void resetService() {
        service.reset();
    }

    /** Each setting is {@code name=value}. */
    protected static void register(DynamicPropertyRegistry registry, String[]... settings) {
        TestService.byName(TestService.all(settings)).forEach((name, value) -> registry.add(name, () -> value));
    }
}

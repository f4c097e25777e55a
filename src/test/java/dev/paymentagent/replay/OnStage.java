package dev.paymentagent.replay;

import dev.paymentagent.testing.AbstractServiceTest;
import dev.paymentagent.testing.ServiceInitializer;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.test.context.ContextConfiguration;

/** Gives each test an empty service with a scripted model and scripted risk agents. */
@ContextConfiguration(initializers = OnStage.Initializer.class)
abstract class OnStage extends AbstractServiceTest {

    @Autowired
    Stage stage;

    static final class Initializer implements ApplicationContextInitializer<GenericApplicationContext> {
        @Override
        public void initialize(GenericApplicationContext context) {
            Stage stage = new Stage();
            context.registerBean(Stage.class, () -> stage);
            ServiceInitializer.addSettings(context, stage.settings());
        }
    }

    @BeforeEach
    void connect() {
        stage.connect(service);
    }
}

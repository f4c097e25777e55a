package dev.paymentagent.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.AbstractServiceTest;
import org.junit.jupiter.api.Test;
import org.springframework.ai.model.Model;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContext;

class UnusedAutoConfigurationsTest extends AbstractServiceTest {

    @Test
    void springAiMakesNoModelOfItsOwn(@Autowired ApplicationContext context) {
        assertThat(context.getBeanNamesForType(Model.class)).isEmpty();
    }
}

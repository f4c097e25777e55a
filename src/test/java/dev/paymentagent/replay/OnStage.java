package dev.paymentagent.replay;

import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Gives each test an empty stage. One start-up serves them all, and JUnit closes it at the end. */
@ExtendWith(OnStage.Shared.class)
abstract class OnStage {
    Stage stage;

    static final class Shared implements BeforeEachCallback {
        @Override
        public void beforeEach(ExtensionContext context) {
            Stage stage = context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .computeIfAbsent(Stage.class, type -> new Stage(), Stage.class);
            stage.reset();
            ((OnStage) context.getRequiredTestInstance()).stage = stage;
        }
    }
}

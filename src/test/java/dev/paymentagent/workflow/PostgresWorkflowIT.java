package dev.paymentagent.workflow;

import dev.paymentagent.testing.PostgresInitializer;
import org.springframework.test.context.ContextConfiguration;

@ContextConfiguration(initializers = PostgresInitializer.class)
class PostgresWorkflowIT extends WorkflowContract {}

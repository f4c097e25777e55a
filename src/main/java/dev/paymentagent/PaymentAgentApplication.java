package dev.paymentagent;

import dev.paymentagent.app.WarmUp;
import dev.paymentagent.cli.Commands;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;

@SpringBootApplication
@ConfigurationPropertiesScan
public class PaymentAgentApplication {

    public static void main(String[] args) {
        // With a smaller common pool, as on 2 cores, the JDK's HTTP client starts a new thread for every reply.
        if (Runtime.getRuntime().availableProcessors() <= 2) {
            System.getProperties().putIfAbsent("java.util.concurrent.ForkJoinPool.common.parallelism", "2");
        }
        if (args.length > 0 && !args[0].startsWith("-")) {
            System.exit(Commands.run(PaymentAgentApplication.class, List.of(args)));
        }
        SpringApplication service = new SpringApplication(PaymentAgentApplication.class);
        service.addInitializers(new WarmUp());
        service.run(args);
    }
}

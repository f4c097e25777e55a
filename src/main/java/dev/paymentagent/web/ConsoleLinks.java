package dev.paymentagent.web;

import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Makes links to the console's pages. With no public URL, they work only on the service's own machine. */
@Component
public class ConsoleLinks {

    private final PublicUrlSettings settings;
    private final Environment environment;

    ConsoleLinks(PublicUrlSettings settings, Environment environment) {
        this.settings = settings;
        this.environment = environment;
    }

    public String toApproval(String id) {
        return to("approvals/" + id);
    }

    public String toBatch(String id) {
        return to("batches/" + id);
    }

    private String to(String page) {
        String base = settings.publicUrl() != null
                ? settings.publicUrl()
                : "http://127.0.0.1:" + environment.getProperty("local.server.port", "8080");
        return base + "/#/" + page;
    }
}

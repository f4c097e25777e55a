package dev.paymentagent.web;

import dev.paymentagent.json.Json;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.ErrorCode;
import java.io.IOException;
import java.io.Writer;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.tomcat.ConfigurableTomcatWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;

/** Gives a problem document for a request that Tomcat cannot parse. Tomcat's own reply is HTML, with no {@code charged}. */
@Component
@ConditionalOnWebApplication
class MalformedRequestCustomizer implements WebServerFactoryCustomizer<ConfigurableTomcatWebServerFactory> {

    /** The outcome is unknown because the headers, and any Idempotency-Key among them, may not have been read. */
    private static final ApiProblem PROBLEM = new ApiProblem(
            ErrorCode.INVALID_REQUEST,
            "The request's path or headers are malformed or too long. Percent-encode the path and the query.",
            Charged.UNKNOWN);

    /** The valve that is added last reports first. */
    @Override
    public void customize(ConfigurableTomcatWebServerFactory tomcat) {
        tomcat.addContextCustomizers(
                context -> context.getParent().getPipeline().addValve(new ProblemValve()));
    }

    private static final class ProblemValve extends ErrorReportValve {

        @Override
        protected void report(Request request, Response response, @Nullable Throwable cause) {
            if (response.getStatus() != 400 || response.getContentWritten() > 0 || !response.setErrorReported()) {
                return;
            }
            try {
                response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
                Writer body = response.getReporter();
                if (body != null) {
                    body.write(Json.write(PROBLEM));
                    response.finishResponse();
                }
            } catch (IOException gone) {
                // The client has hung up, so there is nobody to tell.
            }
        }
    }
}

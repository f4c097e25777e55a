package dev.paymentagent.support.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.ResponseEntity;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.util.function.ThrowingSupplier;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;

/** Serves openapi.yaml as JSON. The file is written by hand, and a test holds it to the routes and to real replies. */
@RestController
class ApiDescriptionController {

    /** Read on first use, which keeps it out of start-up. */
    private final Supplier<Map<String, Object>> description =
            SingletonSupplier.of(ThrowingSupplier.of(ApiDescriptionController::read));

    @GetMapping("/v3/api-docs")
    ResponseEntity<byte[]> description() {
        return Responses.ok(description.get());
    }

    private static Map<String, Object> read() throws IOException {
        LoaderOptions ourOwnFile = new LoaderOptions();
        ourOwnFile.setMaxAliasesForCollections(Integer.MAX_VALUE);
        Map<String, Object> file =
                new Yaml(ourOwnFile).load(new ClassPathResource("openapi.yaml").getContentAsString(UTF_8));
        file.remove("x-shared");
        return file;
    }
}

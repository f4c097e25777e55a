package dev.paymentagent.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Map;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;

/** Serves openapi.yaml as JSON. The file is written by hand, and a test holds it to the routes and to real replies. */
@RestController
class ApiDescriptionController {

    @GetMapping("/v3/api-docs")
    ResponseEntity<byte[]> description() throws IOException {
        LoaderOptions ourOwnFile = new LoaderOptions();
        ourOwnFile.setMaxAliasesForCollections(Integer.MAX_VALUE);
        Map<String, Object> description =
                new Yaml(ourOwnFile).load(new ClassPathResource("openapi.yaml").getContentAsString(UTF_8));
        description.remove("x-shared");
        return Responses.ok(description);
    }
}

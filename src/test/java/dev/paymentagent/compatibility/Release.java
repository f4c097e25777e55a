package dev.paymentagent.compatibility;

import dev.paymentagent.agent.FakeModel;
import dev.paymentagent.json.Json;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The files that a release left behind, and a service that opens a copy of its database. */
record Release(Path folder) {

    static final Path ALL = Path.of("src/test/resources/releases");

    static Stream<Release> all() throws IOException {
        try (Stream<Path> folders = Files.list(ALL)) {
            return folders.map(Release::new).toList().stream();
        }
    }

    static TestService service(Path dataDir, FakeModel model) {
        return new TestService(TestService.all(
                TestService.caller("billing", "client"),
                TestService.caller("staff", "approver,operator,admin"),
                new String[] {"payments.data-dir=" + dataDir, "spring.ai.openai.base-url=" + model.url()}));
    }

    JsonNode read(String name) {
        return Json.MAPPER.readTree(folder.resolve(name));
    }

    @Override
    public String toString() {
        return folder.getFileName().toString();
    }
}

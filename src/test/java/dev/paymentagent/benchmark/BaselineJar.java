package dev.paymentagent.benchmark;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;

/**
 * Packs the baseline as Spring Boot would, from the launcher and the libraries in the service's own jar. It gets only
 * what its four starters and stripe-java bring, so that it runs none of the service's code.
 */
final class BaselineJar {

    private static final Path JAR = Benchmark.FOLDER.resolve("tutorial.jar");
    private static final Pattern KEPT = Pattern.compile("""
            org/.* | META-INF/services/.* | BOOT-INF/ | BOOT-INF/(classes|lib)/ | BOOT-INF/lib/(
              spring-boot(-(autoconfigure|jackson|tomcat|http-converter|webmvc|servlet|web-server|restclient|http-client
                |actuator|actuator-autoconfigure|health|micrometer-metrics|micrometer-observation))?-\\d
              | spring-(core|beans|context|aop|expression|web|messaging|security-crypto|cloud|ai-(?!.*mcp))
              | resilience4j | tomcat | logback | log4j | jul-to | slf4j | commons-logging | jakarta.annotation
              | snakeyaml | micrometer-(core|commons|observation|jakarta9) | HdrHistogram | context-propagation
              | jackson | kotlin | okhttp-\\d | okio | openai | ST4 | antlr | json-?schema | itu | swagger-annotations
              | reactor-core | reactive-streams | jtokkit | classmate | jspecify | stripe-java | gson
            ).*""", Pattern.COMMENTS);

    private static boolean packed;

    private BaselineJar() {}

    static Path path() throws IOException {
        if (!packed) {
            pack();
            packed = true;
        }
        return JAR;
    }

    private static void pack() throws IOException {
        try (JarFile ours = new JarFile(ServiceUnderTest.JAR.toFile());
                JarOutputStream out =
                        new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(JAR)), manifestFrom(ours))) {
            for (JarEntry entry : Collections.list(ours.entries())) {
                if (KEPT.matcher(entry.getName()).matches()) {
                    out.putNextEntry(entry);
                    ours.getInputStream(entry).transferTo(out);
                }
            }
            for (Class<?> type : BaselineApplication.class.getNestMembers()) {
                String file = type.getName().replace('.', '/') + ".class";
                out.putNextEntry(new JarEntry("BOOT-INF/classes/" + file));
                try (InputStream bytes = type.getResourceAsStream("/" + file)) {
                    bytes.transferTo(out);
                }
            }
        }
    }

    private static Manifest manifestFrom(JarFile ours) throws IOException {
        Manifest manifest = new Manifest(ours.getManifest());
        manifest.getMainAttributes().putValue("Start-Class", BaselineApplication.class.getName());
        manifest.getMainAttributes().remove(new Attributes.Name("Spring-Boot-Classpath-Index"));
        return manifest;
    }
}

package dev.paymentagent.benchmark;

import java.io.BufferedOutputStream;
import java.io.File;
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
import java.util.zip.CRC32;

/**
 * Packs the baseline as Spring Boot would, from the launcher in the service's own jar and the libraries on the class path. It gets only
 * what its four starters and stripe-java bring, so that it runs none of the service's code.
 */
final class BaselineJar {

    private static final Path JAR = Benchmark.FOLDER.resolve("tutorial.jar");
    private static final Pattern LAUNCHER = Pattern.compile("org/.*|META-INF/services/.*|BOOT-INF/((classes|lib)/)?");
    private static final Pattern LIBRARY = Pattern.compile("""
            (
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
                if (LAUNCHER.matcher(entry.getName()).matches()) {
                    out.putNextEntry(entry);
                    ours.getInputStream(entry).transferTo(out);
                }
            }
            for (String location : System.getProperty("java.class.path").split(File.pathSeparator)) {
                Path library = Path.of(location);
                if (LIBRARY.matcher(library.getFileName().toString()).matches()) {
                    addLibrary(out, library);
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

    /** Spring Boot's launcher opens a nested jar only if it is not compressed. */
    private static void addLibrary(JarOutputStream out, Path library) throws IOException {
        byte[] bytes = Files.readAllBytes(library);
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        JarEntry entry = new JarEntry("BOOT-INF/lib/" + library.getFileName());
        entry.setMethod(JarEntry.STORED);
        entry.setSize(bytes.length);
        entry.setCrc(checksum.getValue());
        out.putNextEntry(entry);
        out.write(bytes);
    }

    private static Manifest manifestFrom(JarFile ours) throws IOException {
        Manifest manifest = new Manifest(ours.getManifest());
        manifest.getMainAttributes().putValue("Start-Class", BaselineApplication.class.getName());
        manifest.getMainAttributes().remove(new Attributes.Name("Spring-Boot-Classpath-Index"));
        return manifest;
    }
}

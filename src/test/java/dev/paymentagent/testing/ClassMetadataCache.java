package dev.paymentagent.testing;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.io.Resource;
import org.springframework.core.type.classreading.MetadataReader;
import org.springframework.core.type.classreading.MetadataReaderFactory;
import org.springframework.core.type.classreading.SimpleMetadataReaderFactory;

/**
 * Spring reads every auto-configuration's class file at each start, which is about a quarter of the start's time. This
 * shares what it has read among all the starts in one JVM.
 */
final class ClassMetadataCache implements ApplicationContextInitializer<GenericApplicationContext> {

    /** Spring Boot registers a cache for one start under this name, unless a bean already has it. */
    private static final String BEAN = "org.springframework.boot.autoconfigure.internalCachingMetadataReaderFactory";

    private static final MetadataReaderFactory CACHE = new SimpleMetadataReaderFactory() {
        private final Map<Resource, MetadataReader> readers = new ConcurrentHashMap<>();

        @Override
        public MetadataReader getMetadataReader(Resource classFile) throws IOException {
            if (!readers.containsKey(classFile)) {
                readers.put(classFile, super.getMetadataReader(classFile));
            }
            return readers.get(classFile);
        }
    };

    @Override
    public void initialize(GenericApplicationContext context) {
        context.registerBean(BEAN, MetadataReaderFactory.class, () -> CACHE);
    }
}

FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /build
COPY pom.xml ./
COPY .mvn .mvn
COPY src/main src/main
RUN --mount=type=cache,target=/root/.m2 mvn -B -q -Dquick -Dmaven.test.skip package
RUN java -Djarmode=tools -jar target/payment-agent.jar extract --layers --destination layers

FROM eclipse-temurin:25-jre-noble
# tesseract reads scanned invoices.
RUN apt-get update && apt-get install -y --no-install-recommends tesseract-ocr && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin payments \
    && install -d -o payments -g payments -m 700 /data
WORKDIR /app
# What changes least comes first, so a new version of the service adds one small layer.
COPY --from=build /build/layers/dependencies/ ./
COPY --from=build /build/layers/spring-boot-loader/ ./
COPY --from=build /build/layers/snapshot-dependencies/ ./
COPY --from=build /build/layers/application/ ./
# Later starts map this archive of classes, which is faster than loading them.
# Cached adapters are machine code for the CPU that built the image, and JDK 25 would run them on any other.
RUN --mount=source=src/main/docker,target=/scripts \
    bash /scripts/record-classes.sh java -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching \
    -XX:AOTCacheOutput=classes.aot -jar payment-agent.jar && test -s classes.aot
USER 10001
ENV SERVER_ADDRESS=0.0.0.0 SERVER_PORT=8080 PAYMENTS_DATA_DIR=/data
VOLUME /data
EXPOSE 8080
# Bash can speak HTTP by itself, so the image needs no curl.
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["bash", "-c", \
    "exec 3<>/dev/tcp/127.0.0.1/$SERVER_PORT && printf 'GET /actuator/health/liveness HTTP/1.0\\r\\n\\r\\n' >&3 && head -n 1 <&3 | grep -q ' 200'"]
ENTRYPOINT ["java", "-XX:AOTCache=classes.aot", "-XX:+UnlockDiagnosticVMOptions", "-XX:-AOTAdapterCaching", \
    "-XX:MaxRAMPercentage=50", "-XX:+ExitOnOutOfMemoryError", "-jar", "payment-agent.jar"]

package dev.paymentagent.app;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.json.Json;
import dev.paymentagent.json.RequestText;
import dev.paymentagent.processing.PaymentRequest;
import dev.paymentagent.web.ApiProblem;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverters;
import io.swagger.v3.core.converter.ResolvedSchema;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.FileSchema;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.ObjectSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.parameters.Parameter;
import io.swagger.v3.oas.models.responses.ApiResponse;
import java.util.List;
import java.util.Map;
import org.springdoc.core.customizers.OpenApiCustomizer;

/** Describes what holds for every route: an error is a problem document, and a body is read strictly. */
class CommonRulesCustomizer implements OpenApiCustomizer {

    @Override
    public void customise(OpenAPI api) {
        Components components = api.getComponents();
        ResolvedSchema problem =
                ModelConverters.getInstance().resolveAsResolvedSchema(new AnnotatedType(ApiProblem.class));
        problem.referencedSchemas.forEach(components::addSchemas);
        components.addResponses(
                "Problem",
                new ApiResponse()
                        .description("An RFC 9457 problem document.")
                        .content(new Content()
                                .addMediaType("application/problem+json", new MediaType().schema(problem.schema))));
        api.getPaths()
                .values()
                .forEach(path -> path.readOperations().forEach(operation -> customise(operation, components)));
    }

    private static void customise(Operation operation, Components components) {
        operation.getResponses().addApiResponse("default", new ApiResponse().$ref("Problem"));
        for (Parameter parameter : requireNonNullElse(operation.getParameters(), List.<Parameter>of())) {
            // A parameter can be left out but cannot be null, and a time may be given as a date.
            parameter.getSchema().nullable(null).format(null);
            if ("query".equals(parameter.getIn())) {
                parameter.setName(Json.snakeCase(parameter.getName()));
            }
        }
        if (operation.getRequestBody() == null
                || !operation.getRequestBody().getContent().containsKey("application/json")) {
            return;
        }
        Content content = operation.getRequestBody().getContent();
        MediaType json = requireNonNull(content.get("application/json"));
        Schema<?> body = json.getSchema();
        makeStrict(body, components);
        if (String.valueOf(body.get$ref()).endsWith("/" + PaymentRequest.class.getSimpleName())) {
            json.example(Map.of("instruction", "Process payment of $50"));
            content.addMediaType(
                    "text/plain",
                    new MediaType().schema(new StringSchema().minLength(1).maxLength(PaymentRequest.MAX_INSTRUCTION)));
            Schema<?> form =
                    new ObjectSchema().description("The fields of a PaymentRequest, with a file as the document.");
            Json.fieldsOf(PaymentRequest.class)
                    .forEach(name ->
                            form.addProperty(name, name.equals("document") ? new FileSchema() : new StringSchema()));
            content.addMediaType("multipart/form-data", new MediaType().schema(form));
        }
    }

    private static void makeStrict(Schema<?> schema, Components components) {
        if (schema.get$ref() != null) {
            makeStrict(
                    requireNonNull(components
                            .getSchemas()
                            .get(schema.get$ref().replace(Components.COMPONENTS_SCHEMAS_REF, ""))),
                    components);
        } else if (schema.getItems() != null) {
            makeStrict(schema.getItems(), components);
        } else if (schema.getProperties() != null) {
            // A reply always writes a nullable field, but a request may leave it out.
            List<String> required = requireNonNullElse(schema.getRequired(), List.<String>of()).stream()
                    .filter(name -> !Boolean.TRUE.equals(
                            requireNonNull(schema.getProperties().get(name)).getNullable()))
                    .toList();
            schema.additionalProperties(false).setRequired(required);
            schema.getProperties().values().forEach(field -> makeStrict(field, components));
        } else if (schema instanceof StringSchema
                && schema.getEnum() == null
                && schema.getPattern() == null
                && schema.getFormat() == null) {
            schema.minLength(1).maxLength(requireNonNullElse(schema.getMaxLength(), RequestText.MAX_LENGTH));
        }
    }
}

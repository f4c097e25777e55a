package dev.paymentagent.json;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.JacksonModule.SetupContext;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedConstructor;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.module.SimpleModule;

/** Makes Jackson refuse a record component that is missing or null, unless the component is {@code @Nullable}. */
public final class RequiredComponents extends NopAnnotationIntrospector {

    public static JacksonModule module() {
        return new SimpleModule("required-components") {
            @Override
            public void setupModule(SetupContext context) {
                context.appendAnnotationIntrospector(new RequiredComponents());
            }
        };
    }

    @Override
    public JsonSetter.Value findSetterInfo(MapperConfig<?> config, Annotated annotated) {
        boolean required = annotated instanceof AnnotatedParameter parameter
                && parameter.getOwner() instanceof AnnotatedConstructor
                && parameter.getDeclaringClass().isRecord()
                && !parameter.getRawType().isPrimitive()
                && Json.isRequired(parameter.getDeclaringClass().getRecordComponents()[parameter.getIndex()]);
        return required ? JsonSetter.Value.forValueNulls(Nulls.FAIL) : JsonSetter.Value.empty();
    }
}

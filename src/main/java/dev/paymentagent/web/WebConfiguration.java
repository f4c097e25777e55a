package dev.paymentagent.web;

import jakarta.servlet.http.HttpServletRequest;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.MediaType;
import org.springframework.http.converter.ByteArrayHttpMessageConverter;
import org.springframework.http.converter.HttpMessageConverters;
import org.springframework.http.converter.StringHttpMessageConverter;
import org.springframework.http.converter.json.JacksonJsonHttpMessageConverter;
import org.springframework.web.accept.ContentNegotiationStrategy;
import org.springframework.web.accept.HeaderContentNegotiationStrategy;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.servlet.config.annotation.ContentNegotiationConfigurer;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Sets up Spring MVC to bind requests strictly. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication
class WebConfiguration implements WebMvcConfigurer {

    private final RequestReader reader;

    WebConfiguration(RequestReader reader) {
        this.reader = reader;
    }

    /** The last three serve the actuator, the API's description and MCP. The defaults would add YAML, which slows the start. */
    @Override
    public void configureMessageConverters(HttpMessageConverters.ServerBuilder converters) {
        converters
                .disableDefaults()
                .addCustomConverter(new ApiMessageConverter())
                .addCustomConverter(new ByteArrayHttpMessageConverter())
                .addCustomConverter(new StringHttpMessageConverter(StandardCharsets.UTF_8))
                .addCustomConverter(new JacksonJsonHttpMessageConverter());
    }

    @Override
    public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
        resolvers.add(new IdempotencyKeyResolver());
        resolvers.add(new QueryRecordResolver(reader));
        resolvers.add(new UploadResolver(reader));
    }

    @Override
    public void addInterceptors(InterceptorRegistry interceptors) {
        interceptors.addInterceptor(new BodyFieldsInQueryCheck());
    }

    /** Only the actuator reads Accept. Otherwise a payment could be made and then answered with a 406. */
    @Override
    public void configureContentNegotiation(ContentNegotiationConfigurer negotiation) {
        ContentNegotiationStrategy acceptHeader = new HeaderContentNegotiationStrategy();
        negotiation.strategies(List.of(
                request -> isForActuator(request) ? acceptHeader.resolveMediaTypes(request) : List.of(MediaType.ALL)));
    }

    private static boolean isForActuator(NativeWebRequest request) {
        return request.getNativeRequest() instanceof HttpServletRequest servlet
                && servlet.getServletPath().startsWith("/actuator");
    }
}

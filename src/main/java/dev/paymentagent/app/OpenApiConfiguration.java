package dev.paymentagent.app;

import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import io.swagger.v3.oas.models.servers.Server;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** The description is generated when it is first asked for, so start-up does not pay for it. */
@Lazy
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication
@ConditionalOnProperty(name = "springdoc.api-docs.enabled", matchIfMissing = true)
class OpenApiConfiguration {

    @Bean
    OpenAPI openApi() {
        String description =
                "Payments in plain language or JSON, behind a circuit breaker. Act on `charged` and `final` in"
                        + " every reply, errors included. Replies may gain fields and codes. MCP is at /mcp, and health and"
                        + " metrics are under /actuator.";
        SecurityScheme key = new SecurityScheme()
                .type(SecurityScheme.Type.HTTP)
                .scheme("bearer")
                .description("Not needed on loopback while no callers are configured.");
        return new OpenAPI()
                .info(new Info().title("payment-agent").version("1").description(description))
                .addServersItem(new Server().url("/"))
                .addSecurityItem(new SecurityRequirement().addList("key"))
                .components(new Components().addSecuritySchemes("key", key));
    }

    @Bean
    RecordSchemaConverter recordSchemas() {
        return new RecordSchemaConverter();
    }

    @Bean
    CommonRulesCustomizer commonRules() {
        return new CommonRulesCustomizer();
    }

    /** springdoc marks its own beans as eager. */
    @Bean
    static BeanFactoryPostProcessor lazySpringdoc() {
        return beans -> {
            for (String name : beans.getBeanDefinitionNames()) {
                BeanDefinition bean = beans.getBeanDefinition(name);
                if (String.valueOf(bean.getFactoryBeanName()).startsWith("org.springdoc.")) {
                    bean.setLazyInit(true);
                }
            }
            beans.getBeanDefinition("openApiResource").setDependsOn("modelConverterRegistrar");
        };
    }
}

package dev.paymentagent.cli;

import dev.paymentagent.agent.AgentSettings;
import dev.paymentagent.agent.ChatModelClient;
import dev.paymentagent.agent.ModelConfiguration;
import dev.paymentagent.agent.ModelSettings;
import dev.paymentagent.agent.PolicyFactory;
import dev.paymentagent.agent.PolicySettings;
import dev.paymentagent.agent.ThresholdSettings;
import dev.paymentagent.caller.MoneySettings;
import dev.paymentagent.decision.Policy;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.replay.EvalFile;
import dev.paymentagent.replay.Evaluation;
import dev.paymentagent.replay.LiveModel;
import dev.paymentagent.replay.Score;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.ai.model.openai.autoconfigure.OpenAiChatProperties;
import org.springframework.ai.model.openai.autoconfigure.OpenAiCommonProperties;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.InputStreamSource;

/** {@code eval}: scores instruction sets and packets. It reads the settings, and opens no database and no port. */
final class EvalCommand {
    private static final int MAX_FILE_BYTES = 32 * 1024 * 1024;

    /** An application with no beans. Starting it loads the settings in the same way as the service does. */
    static final class SettingsOnly {}

    private EvalCommand() {}

    static int run(List<String> args, PrintStream out, PrintStream err) {
        EvalOptions options = EvalOptions.of(args);
        List<EvalFile> files;
        try {
            files = files(options);
        } catch (InvalidInputException unreadable) {
            err.println(unreadable.getMessage());
            return Commands.CANNOT_RUN;
        }
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(SettingsOnly.class)
                .web(WebApplicationType.NONE)
                .properties("logging.level.root=error")
                .run(options.settings().toArray(String[]::new))) {
            Binder binder = Binder.get(context.getEnvironment());
            ChatModelClient chat = ModelConfiguration.chatModelClient(
                    binder.bindOrCreate("spring.ai.openai", OpenAiCommonProperties.class),
                    binder.bindOrCreate("spring.ai.openai.chat", OpenAiChatProperties.class),
                    binder.bindOrCreate("payments.agent", ModelSettings.class));
            PolicyFactory policies = policies(binder, chat);
            Policy policy = policies.defaultPolicy();
            LiveModel model = new LiveModel(policy.models(), chat::ask, policies::priced);
            out.println("Reader: "
                    + (policy.models().isEmpty()
                            ? "the rules reader"
                            : "the model " + policy.models().get(0).name()));
            return conclude(
                    new Evaluation(policy, model, options.level(), Clock.systemUTC(), out, err).run(files),
                    options,
                    out);
        } catch (BindException wrong) {
            err.println("A setting under " + wrong.getName() + " is wrong: "
                    + NestedExceptionUtils.getMostSpecificCause(wrong).getMessage());
            return Commands.CANNOT_RUN;
        }
    }

    private static PolicyFactory policies(Binder binder, ChatModelClient chat) {
        PolicySettings settings = binder.bindOrCreate("payments", PolicySettings.class);
        return new PolicyFactory(
                settings,
                binder.bindOrCreate("payments", MoneySettings.class),
                binder.bindOrCreate("payments.agent", AgentSettings.class),
                binder.bindOrCreate("payments.agent", ThresholdSettings.class),
                chat.models(),
                // An evaluation never calls the risk agent, so only its name is needed.
                settings.riskAgent() == null ? Map.of() : Map.of(settings.riskAgent(), Duration.ZERO));
    }

    private static int conclude(Score score, EvalOptions options, PrintStream out) {
        if (score.unanswered() > 0) {
            out.println("No result: the model gave no answer in " + score.unanswered() + " of the cases.");
            return Commands.CANNOT_RUN;
        }
        String right = score.right() + " of " + score.scored() + " right";
        if (score.regressions() > 0) {
            out.println("Regression: " + right + ", and " + score.regressions() + " wrong, false or mismatched.");
            return 1;
        }
        if (options.tooFewRight(score)) {
            out.println("Regression: " + right + ", which is below " + options.minRight() + "%.");
            return 1;
        }
        out.println("Passed: " + right + ".");
        return 0;
    }

    private static List<EvalFile> files(EvalOptions options) {
        List<EvalFile> files = new ArrayList<>();
        if (options.starter()) {
            files.add(read("starter", new ClassPathResource("evals/starter.jsonl")));
        }
        for (String name : options.files()) {
            if (Files.isDirectory(Path.of(name))) {
                throw new InvalidInputException(name + " is a folder: name the files in it.");
            }
            files.add(read(name, () -> Files.newInputStream(Path.of(name))));
        }
        return files;
    }

    private static EvalFile read(String name, InputStreamSource source) {
        try (InputStream in = source.getInputStream()) {
            byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
            if (bytes.length > MAX_FILE_BYTES) {
                throw new InvalidInputException(name + " is larger than 32 MB: split it.");
            }
            return EvalFile.read(name, bytes);
        } catch (NoSuchFileException absent) {
            throw new InvalidInputException(name + " does not exist.");
        } catch (IOException failure) {
            throw new InvalidInputException(
                    name + " cannot be read (" + failure.getClass().getSimpleName() + ").");
        }
    }
}

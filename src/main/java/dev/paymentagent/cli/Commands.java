package dev.paymentagent.cli;

import dev.paymentagent.json.StrictJson;
import dev.paymentagent.payment.InvalidInputException;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.springframework.core.NestedExceptionUtils;

/** The jar's commands. Each exits with 0 if all is well, 1 if it found something wrong, and 2 if it could not run. */
public final class Commands {

    static final int CANNOT_RUN = 2;

    private static final String USAGE = """
            Usage: java -jar payment-agent.jar [--setting=value ...]
                   java -jar payment-agent.jar check [--pay] [--setting=value ...]
                   java -jar payment-agent.jar reconcile [--from DATE] [--to DATE] [--import] [--setting=value ...]
                   java -jar payment-agent.jar eval FILE... [--starter] [--min-right=N%] [--level=full] [--setting=value ...]""";

    private Commands() {}

    public static int run(Class<?> application, List<String> args) {
        List<String> rest = args.subList(1, args.size());
        try {
            return switch (args.get(0)) {
                case "check" -> check(application, rest);
                case "reconcile" -> ReconcileCommand.run(application, rest, System.out);
                case "eval" -> EvalCommand.run(rest, System.out, System.err);
                default ->
                    throw new InvalidInputException("There is no command " + StrictJson.quoted(args.get(0)) + ".");
            };
        } catch (InvalidInputException invalid) {
            System.err.println(invalid.getMessage() + "\n" + USAGE);
        } catch (IOException | RuntimeException failure) {
            System.err.println("The command failed: "
                    + NestedExceptionUtils.getMostSpecificCause(failure).getMessage());
        }
        return CANNOT_RUN;
    }

    private static int check(Class<?> application, List<String> args) throws IOException {
        Arguments arguments =
                Arguments.parse("check", args, Set.of("--pay"), Set.of()).withoutOperands("check");
        return new CheckCommand(arguments.has("--pay"), System.out).run(application, arguments.settings());
    }
}

package dev.paymentagent.cli;

import dev.paymentagent.json.StrictJson;
import dev.paymentagent.payment.InvalidInputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The words after a command's name.
 *
 * @param options by name. A flag has an empty value
 * @param operands the words that do not start with a hyphen
 * @param settings words such as {@code --payments.data-dir=data}, which are passed on to Spring Boot
 */
record Arguments(Map<String, String> options, List<String> operands, List<String> settings) {

    private static final String SETTING = "--[\\w-]+\\.[^=]+=.*";

    /** Refuses any other option, so that a mistyped one is not ignored. A value may follow a space or an equals sign. */
    static Arguments parse(String command, List<String> args, Set<String> flags, Set<String> withValue) {
        Arguments parsed = new Arguments(new HashMap<>(), new ArrayList<>(), new ArrayList<>());
        for (Iterator<String> words = args.iterator(); words.hasNext(); ) {
            String word = words.next();
            String[] parts = word.split("=", 2);
            if (withValue.contains(parts[0])) {
                parsed.options.put(parts[0], parts.length > 1 ? parts[1] : words.hasNext() ? words.next() : "");
            } else if (flags.contains(word)) {
                parsed.options.put(word, "");
            } else if (flags.contains(parts[0])) {
                throw new InvalidInputException(parts[0] + " takes no value.");
            } else if (word.matches(SETTING)) {
                parsed.settings.add(word);
            } else if (word.startsWith("-")) {
                throw notTaken(command, word);
            } else {
                parsed.operands.add(word);
            }
        }
        return parsed;
    }

    Arguments withoutOperands(String command) {
        if (!operands.isEmpty()) {
            throw notTaken(command, operands.get(0));
        }
        return this;
    }

    boolean has(String flag) {
        return options.containsKey(flag);
    }

    Optional<String> value(String option) {
        return Optional.ofNullable(options.get(option));
    }

    /** Leaves out the word's value, which may be a secret. */
    private static InvalidInputException notTaken(String command, String word) {
        return new InvalidInputException(command + " does not take " + StrictJson.quoted(word.split("=", 2)[0]) + ".");
    }
}

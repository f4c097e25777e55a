package dev.paymentagent.payee;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.csv.CsvTable;
import dev.paymentagent.csv.CsvTable.Column;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.json.Json;
import dev.paymentagent.language.Identifiers;
import dev.paymentagent.language.Names;
import dev.paymentagent.payment.BankAccounts;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.payment.SepaText;
import dev.paymentagent.web.EditCondition;
import dev.paymentagent.web.RequestReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Adds and changes payees from a CSV file. Each row is saved as a single edit is, and all of them in one transaction. */
@Service
public class PayeeImportService {
    private static final int MOST_PROBLEMS_NAMED = 20;
    private static final List<Column> COLUMNS = List.of(
            new Column("name", true, "payeename supplier vendor lieferant"),
            new Column("id", false, "payee payeeid"),
            new Column("iban", false, ""),
            new Column("holder", false, "accountholder kontoinhaber"),
            new Column("bic", false, "swift swiftbic bicswift"),
            new Column("account", false, ""),
            new Column("aliases", false, "alias"),
            new Column("identifiers", false, "vatnumber vatid ustidnr"));

    record PayeeImport(
            int count, List<String> created, List<String> updated, List<String> unchanged, List<String> warnings) {}

    private final PayeeService service;
    private final PayeeRepository payees;
    private final RequestReader reader;
    private final Transactions transactions;

    PayeeImportService(PayeeService service, PayeeRepository payees, RequestReader reader, Transactions transactions) {
        this.service = service;
        this.payees = payees;
        this.reader = reader;
        this.transactions = transactions;
    }

    PayeeImport importPayees(Actor operator, byte[] file) {
        CsvTable table = CsvTable.read(file, COLUMNS);
        if (table.rows().size() > CsvTable.MAX_ROWS) {
            throw CsvTable.tooManyRows();
        }
        return transactions.write(() -> {
            PayeeImport done = new PayeeImport(
                    table.rows().size(),
                    new ArrayList<>(),
                    new ArrayList<>(),
                    new ArrayList<>(),
                    new ArrayList<>(table.warnings()));
            Map<String, Integer> lines = new HashMap<>();
            List<String> problems = new ArrayList<>();
            for (CsvTable.Row row : table.rows()) {
                try {
                    save(operator, row, lines, done);
                } catch (InvalidInputException | RefusedException wrong) {
                    problems.add("Line " + row.line() + ": "
                            + requireNonNull(wrong.getMessage()).replaceFirst("\\.?$", "."));
                }
            }
            if (!problems.isEmpty()) {
                throw new InvalidInputException("No payee was saved. "
                        + problems.stream().limit(MOST_PROBLEMS_NAMED).collect(joining(" "))
                        + (problems.size() > MOST_PROBLEMS_NAMED ? " More lines have problems." : ""));
            }
            return done;
        });
    }

    private void save(Actor operator, CsvTable.Row row, Map<String, Integer> lines, PayeeImport done) {
        Map<String, String> cells = row.cells();
        if (row.problem() != null || !cells.containsKey("name")) {
            throw new InvalidInputException(requireNonNullElse(row.problem(), "name is required"));
        }
        String id = Identifiers.checked("id", cells.containsKey("id") ? cells.get("id") : idFor(cells.get("name")));
        Integer first = lines.putIfAbsent(id.toLowerCase(Locale.ROOT), row.line());
        if (first != null) {
            throw new InvalidInputException("it is the same payee as line " + first);
        }
        if (cells.getOrDefault("account", "").matches("[\\d ]+")) {
            throw new InvalidInputException(
                    "account is only a number, so it is not an account at the provider. Rename that column");
        }
        Payee before = payees.find(id).orElse(null);
        Payee after = service.put(
                        operator,
                        id,
                        reader.read(Json.MAPPER.valueToTree(fieldsOf(cells, before)), PayeeRequest.class)
                                .checked(),
                        EditCondition.NONE)
                .payee();
        (before == null ? done.created() : after.equals(before) ? done.unchanged() : done.updated()).add(id);
        if (before != null && !after.hasAccountsOf(before)) {
            done.warnings().add("Line " + row.line() + " has changed the account of " + id + ".");
        }
        if (before == null && payees.named(after.name()).size() > 1) {
            done.warnings().add("Line " + row.line() + " has added " + id + ", whose name another payee has too.");
        }
        Optional.ofNullable(after.bankAccount())
                .filter(account -> !account.inEea())
                .ifPresent(account -> done.warnings().add("Line " + row.line() + ": " + account.whyUnreachable()));
    }

    /** An empty cell leaves its part as it is. A new account's holder is the payee's name, unless the row gives another. */
    private static Map<String, Object> fieldsOf(Map<String, String> cells, @Nullable Payee before) {
        Map<String, Object> fields = new HashMap<>();
        Map<String, String> bank = new HashMap<>();
        if (before != null) {
            fields.put("aliases", before.aliases());
            Optional.ofNullable(before.account()).ifPresent(account -> fields.put("account", account));
            Optional.ofNullable(before.bankAccount())
                    .filter(known -> BankAccounts.compact(cells.getOrDefault("iban", known.iban()))
                            .endsWith(known.iban()))
                    .ifPresent(known -> Json.MAPPER
                            .valueToTree(known)
                            .forEachEntry((part, value) -> bank.put(part, value.asString())));
        }
        cells.forEach((column, cell) -> {
            switch (column) {
                case "iban", "holder", "bic" -> bank.put(column, cell);
                case "aliases", "identifiers" -> fields.put(column, List.of(cell.split("\\s*[;|\\n]\\s*")));
                case "name", "account" -> fields.put(column, cell);
                default -> {}
            }
        });
        if (!bank.isEmpty()) {
            bank.putIfAbsent("holder", requireNonNull(cells.get("name")));
            fields.put("bank_account", bank);
        }
        return fields;
    }

    /** A row with no id changes only the payee that has exactly its name. */
    private String idFor(String name) {
        List<Payee> same = payees.named(name).stream()
                .filter(payee -> Names.key(payee.name()).equals(Names.key(name)))
                .toList();
        if (same.size() == 1) {
            return same.get(0).id();
        }
        String made = SepaText.of(name, "", 64)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9]+", "-")
                .replaceAll("^-|-$", "");
        if (!same.isEmpty() || made.isEmpty() || payees.has(made)) {
            throw new InvalidInputException(
                    "id is required, because the name alone does not show which payee is meant");
        }
        return made;
    }
}

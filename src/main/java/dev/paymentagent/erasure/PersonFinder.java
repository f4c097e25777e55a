package dev.paymentagent.erasure;

import dev.paymentagent.json.Json;
import dev.paymentagent.language.Names;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payment.BankAccount;
import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.processing.CustomerService;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Gathers every name, address and account that a person has had here. One that someone else has too is left out. */
@Repository
class PersonFinder {

    private final JdbcClient jdbc;
    private final PayeeRepository payees;
    private final CustomerService customers;

    PersonFinder(JdbcClient jdbc, PayeeRepository payees, CustomerService customers) {
        this.jdbc = jdbc;
        this.payees = payees;
        this.customers = customers;
    }

    Person payee(String id) {
        List<Payee> versions = Stream.concat(
                        payees.find(id).stream(),
                        texts(
                                        "select before_state, after_state from audit_entries where subject_type = 'payee' and subject_id = ?",
                                        id)
                                .stream()
                                .map(state -> Json.MAPPER.readValue(state, Payee.class)))
                .toList();
        Set<String> words = texts("select distinct payee_name, destination, holder from payments where payee = ?", id);
        if (versions.isEmpty() && words.isEmpty()) {
            throw RefusedException.notFound("payee. Give its id, and not its name");
        }
        versions.forEach(payee -> words.addAll(wordsOf(payee)));
        Set<String> ofOthers = payees.all().stream()
                .filter(other -> !other.id().equals(id))
                .flatMap(other -> wordsOf(other).stream())
                .map(Names::key)
                .collect(Collectors.toSet());
        words.removeIf(word -> ofOthers.contains(Names.key(word)));
        return new Person(Person.Kind.PAYEE, List.of(id), words);
    }

    /** An address stands for every customer who has it at the provider, and for the guest. */
    Person customer(CustomerScope given) {
        List<String> ids = given.needsLookUp() ? customers.requireKnown(given).ids() : given.ids();
        Set<String> words = new HashSet<>();
        ids.forEach(id -> words.addAll(texts("select distinct customer_name from payments where customer = ?", id)));
        words.removeIf(name ->
                !ids.containsAll(texts("select distinct customer from payments where customer_name = ?", name)));
        Optional.ofNullable(given.email()).ifPresent(words::add);
        return new Person(Person.Kind.CUSTOMER, ids, words);
    }

    private static List<String> wordsOf(Payee payee) {
        BankAccount bank = payee.bankAccount();
        return Stream.of(
                        Stream.of(payee.name()),
                        payee.aliases().stream(),
                        payee.identifiersAndIban().stream(),
                        Stream.ofNullable(payee.account()),
                        bank == null ? Stream.<String>empty() : Stream.of(bank.holder(), bank.holderInFile()))
                .flatMap(words -> words)
                .toList();
    }

    /** Every value of every row. */
    private Set<String> texts(String query, String parameter) {
        return jdbc.sql(query).param(parameter).query().listOfRows().stream()
                .flatMap(row -> row.values().stream())
                .filter(Objects::nonNull)
                .map(String::valueOf)
                .collect(Collectors.toCollection(HashSet::new));
    }
}

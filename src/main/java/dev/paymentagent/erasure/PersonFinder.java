package dev.paymentagent.erasure;

import static java.util.stream.Collectors.joining;

import dev.paymentagent.json.Json;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payment.BankAccount;
import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.processing.CustomerService;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Gathers every name, address and account that a person has had here.  */
@Repository
class PersonFinder {

    private final JdbcClient jdbc;
    private final PayeeRepository payees;
    private final CustomerService customers;
    private final RunEraser runs;
    private final PaymentProvider provider;

    PersonFinder(
            JdbcClient jdbc,
            PayeeRepository payees,
            CustomerService customers,
            RunEraser runs,
            PaymentProvider provider) {
        this.jdbc = jdbc;
        this.payees = payees;
        this.customers = customers;
        this.runs = runs;
        this.provider = provider;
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
        Set<String> plainWords = versions.stream()
                .flatMap(payee -> payee.aliases().stream())
                .filter(alias -> alias.matches("[\\p{IsLatin}\\p{IsCyrillic}\\p{IsGreek}]{1,5}")
                        && versions.stream().noneMatch(payee -> payee.name().equals(alias)))
                .collect(Collectors.toSet());
        return person(Person.Kind.PAYEE, List.of(id), words, plainWords);
    }

    /** An address stands for every customer who has it at the provider, and for the guest. */
    Person customer(CustomerScope given) {
        List<String> ids = given.needsLookUp() ? customers.requireKnown(given).ids() : given.ids();
        if (provider.defaultPayer()
                .filter(payer -> ids.contains(payer.customer()))
                .isPresent()) {
            throw new RefusedException(
                    ErrorCode.WRONG_STATE,
                    "Nothing was erased, because this customer is the default payer. Erasing it would blank every payment that named no customer.");
        }
        Set<String> words = runs.detailsOf(ids);
        ids.forEach(id -> words.addAll(texts("select distinct customer_name from payments where customer = ?", id)));

        Optional.ofNullable(given.email()).ifPresent(words::add);
        return person(Person.Kind.CUSTOMER, ids, words, Set.of());
    }

    /**
     * A word may mean someone else if it is in another payee's or customer's name.
     *
     * @param plainWords short aliases, such as "May", which may be no name at all
     */
    private Person person(Person.Kind kind, List<String> ids, Set<String> words, Set<String> plainWords) {
        Stream<String> ofPayees = payees.all().stream()
                .filter(other -> kind != Person.Kind.PAYEE || !ids.contains(other.id()))
                .flatMap(other -> wordsOf(other).stream());
        Stream<String> ofCustomers = jdbc
                .sql("select distinct customer, customer_name from payments where customer_name is not null")
                .query((row, n) -> Map.entry(row.getString(1), row.getString(2)))
                .list()
                .stream()
                .filter(other -> kind != Person.Kind.CUSTOMER || !ids.contains(other.getKey()))
                .map(Map.Entry::getValue);
        String ofOthers = Stream.concat(ofPayees, ofCustomers).collect(joining(" | "));
        return new Person(
                kind,
                ids,
                words,
                words.stream()
                        .filter(word -> !plainWords.contains(word) && !new Mentions(List.of(word)).areIn(ofOthers))
                        .toList());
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

package dev.paymentagent.provider.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.ProviderAnswer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.jdbc.support.JdbcTransactionManager;

abstract class JdbcSandboxContract extends SandboxContract {

    private SandboxProvider sandbox;

    abstract DataSource database();

    abstract boolean singleWriter();

    @BeforeEach
    void startWithEmptyBooks() throws IOException {
        JdbcClient jdbc = JdbcClient.create(database());
        jdbc.sql("drop table if exists sandbox_state").update();
        jdbc.sql("drop table if exists sandbox_entries").update();
        new ResourceDatabasePopulator(new ClassPathResource("db/migration/V3__sandbox.sql")).execute(database());
        jdbc.sql("drop table if exists sandbox_disputes").update();
        jdbc.sql("drop table if exists sandbox_calls").update();
        jdbc.sql("create table sandbox_calls (slot integer primary key, calls bigint not null)")
                .update();
        String later = new ClassPathResource("db/migration/V12__after_the_charge.sql")
                .getContentAsString(StandardCharsets.UTF_8);
        jdbc.sql(later.substring(later.indexOf("create table sandbox_disputes")))
                .update();
        sandbox = open();
    }

    @Override
    protected SandboxProvider provider() {
        return sandbox;
    }

    @Test
    void booksModeAndCountsSurviveARestart() {
        Movement charge = paid("50.00");
        sandbox.switchTo(SandboxMode.LOSE_REPLY);

        sandbox = open();

        assertThat(sandbox.status()).isEqualTo(new SandboxStatus(SandboxMode.LOSE_REPLY, 1, 1, 0));
        assertThat(entryOf(charge).state()).isEqualTo(ProviderAnswer.Kind.PAID);
    }

    private SandboxProvider open() {
        DataSource database = database();
        Transactions transactions = new Transactions(new JdbcTransactionManager(database), singleWriter());
        return new SandboxProvider(new JdbcSandboxBooks(JdbcClient.create(database), transactions), clock);
    }
}

package dev.paymentagent.ledger;

import dev.paymentagent.run.Tool;
import dev.paymentagent.store.Rows;
import dev.paymentagent.store.Transactions;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The tools that an operator has switched off. Read afresh each time, so a switch reaches every replica at once. */
@Repository
public class ToolSwitches {

    private final JdbcClient jdbc;
    private final Transactions transactions;

    public ToolSwitches(JdbcClient jdbc, Transactions transactions) {
        this.jdbc = jdbc;
        this.transactions = transactions;
    }

    public List<Tool> disabled() {
        return jdbc.sql("select name from disabled_tools order by name")
                .query((row, n) -> Rows.constant(row, "name", Tool.class))
                .list();
    }

    public void set(Tool tool, boolean enabled) {
        String sql = enabled
                ? "delete from disabled_tools where name = ?"
                : "insert into disabled_tools (name) values (?) on conflict (name) do nothing";
        transactions.run(() -> jdbc.sql(sql).param(tool.toolName()).update());
    }
}

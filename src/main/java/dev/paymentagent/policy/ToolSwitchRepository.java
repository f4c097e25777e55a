package dev.paymentagent.policy;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.api.Tool;
import dev.paymentagent.audit.Actor;
import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.audit.AuditLog;
import dev.paymentagent.support.database.Rows;
import dev.paymentagent.support.database.Transactions;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The tools that an operator has switched off. Nothing is cached, so a switch reaches every replica at once. */
@Repository
public class ToolSwitchRepository {

    /** {@code enabled} is the switch for everyone. */
    public record State(String name, boolean enabled, List<String> disabledFor) {}

    private static final String EVERYONE = "";

    private final JdbcClient jdbc;
    private final Transactions transactions;

    private final AuditLog audit;

    public ToolSwitchRepository(JdbcClient jdbc, Transactions transactions, AuditLog audit) {
        this.audit = audit;
        this.jdbc = jdbc;
        this.transactions = transactions;
    }

    /** The tools that are off for everyone, or for this caller. */
    public List<Tool> disabledFor(String caller) {
        return jdbc.sql("select distinct name from disabled_tools where caller in (?, ?) order by name")
                .params(EVERYONE, caller)
                .query((row, n) -> Rows.constant(row, "name", Tool.class))
                .list();
    }

    public State stateOf(Tool tool) {
        List<String> off = jdbc.sql("select caller from disabled_tools where name = ? order by caller")
                .param(tool.toolName())
                .query((row, n) -> row.getString(1))
                .list();
        return new State(
                tool.toolName(),
                !off.contains(EVERYONE),
                off.stream().filter(caller -> !caller.equals(EVERYONE)).toList());
    }

    /** With no caller, sets the switch for everyone. That leaves each caller's own switch as it is. */
    public void set(Actor operator, Tool tool, @Nullable String caller, boolean enabled) {
        String sql = enabled
                ? "delete from disabled_tools where name = ? and caller = ?"
                : "insert into disabled_tools (name, caller) values (?, ?) on conflict (name, caller) do nothing";
        transactions.run(() -> {
            State before = stateOf(tool);
            jdbc.sql(sql)
                    .params(tool.toolName(), requireNonNullElse(caller, EVERYONE))
                    .update();
            audit.record(
                    operator, AuditLog.Change.of(AuditEntry.SubjectType.TOOL, tool.toolName(), before, stateOf(tool)));
        });
    }
}

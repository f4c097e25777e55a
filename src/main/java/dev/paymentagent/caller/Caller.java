package dev.paymentagent.caller;

import dev.paymentagent.payment.Payer;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An authenticated user of the API.
 *
 * @param payer the only payer that this caller may charge, if it is bound to one
 * @param soleUser true when no callers are configured, so that there is nobody else to approve
 */
public record Caller(String name, Set<Role> roles, @Nullable Payer payer, Powers powers, boolean soleUser) {

    public static final Caller LOCAL = new Caller("local", Set.of(Role.values()), null, Powers.UNRESTRICTED, true);

    /** This caller's name if it may read only its own data. Null for approvers, operators and admins, who read everyone's. */
    public @Nullable String confinedTo() {
        return roles.contains(Role.APPROVER) || roles.contains(Role.OPERATOR) || roles.contains(Role.ADMIN)
                ? null
                : name;
    }

    public boolean mayRead(String owner) {
        return confinedTo() == null || name.equals(owner);
    }

    public boolean mayApprove(String owner) {
        return soleUser || !name.equals(owner);
    }
}

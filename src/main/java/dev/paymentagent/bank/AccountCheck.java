package dev.paymentagent.bank;

import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.RefusedException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds out whose statements an upload holds. A statement of another account could make an unpaid payment look paid. */
final class AccountCheck implements ReportReader.Listener {
    private final String current;
    private final Set<String> ours = new HashSet<>();
    private final Set<String> others = new LinkedHashSet<>();
    private boolean anyOfOurs;

    /** @param earlier the accounts that earlier files have debited */
    AccountCheck(String current, List<String> earlier) {
        this.current = current;
        ours.add(current);
        ours.addAll(earlier);
    }

    /** Some banks give the account's number at home, with which an IBAN ends. */
    boolean isOurs(String account) {
        String number = account.replaceFirst("^0+", "");
        return ours.contains(account)
                || (number.matches("\\d{6,}") && ours.stream().anyMatch(iban -> iban.endsWith(number)));
    }

    /** One sentence for each other account. If the upload has nothing else, it is refused. */
    List<String> refusals() {
        List<String> refusals = others.stream()
                .map(account -> (account.isEmpty()
                                ? "A statement names no account"
                                : "A statement is of the account " + account)
                        + ", and payments.bank.iban is " + current + ". It was not read.")
                .toList();
        if (!anyOfOurs) {
            throw new RefusedException(ErrorCode.INVALID_REQUEST, String.join(" ", refusals));
        }
        return refusals;
    }

    @Override
    public void statement(String account) {
        if (isOurs(account)) {
            anyOfOurs = true;
        } else if (others.size() < 20) {
            others.add(account);
        }
    }

    @Override
    public void booking(String account, Booking booking) {}

    @Override
    public void status(StatusReport report) {
        anyOfOurs = true;
    }
}

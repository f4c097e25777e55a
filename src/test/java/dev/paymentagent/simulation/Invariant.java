package dev.paymentagent.simulation;

/** What must be true. A planted {@link PlantedBug} shows that each one can fail. */
enum Invariant {
    ONCE_PER_KEY,
    ONCE_PER_REFERENCE,
    ONCE_PER_CONVERSATION,
    /** The provider hears of nothing that has no committed row. */
    ROW_FIRST,
    NO_TRANSACTION_DURING_A_CALL,
    /** What a reply or a row called finally unpaid is not paid, then or later. */
    NO_MEANS_NO,
    YES_MEANS_YES,
    /** After a 202, a key never starts another payment. */
    ACCEPTED_KEY_IS_KEPT,
    /** Whatever the model says, the amount and the destination are the caller's. */
    PAID_AS_ASKED,
    NOT_BEFORE_ITS_TIME,
    LIMITS_HOLD,
    /** Refunds that were made elsewhere count too. */
    REFUNDS_FIT,
    APPROVED_FIRST,
    /** Nothing is let through for a caller that has been removed, or to an account that its payee has left. */
    AUTHORITY_HOLDS,
    /** Nothing is let through for a suspended caller, or to a payee that it may not pay. */
    POWERS_HOLD,
    APPROVED_BY_TWO,
    BUDGETS_HOLD,
    /** Of two similar payments under different keys, a person has approved at least one. */
    COPIES_ARE_APPROVED,
    ONCE_PER_INVOICE,
    TOKENS_REACH_ONE_CUSTOMER,
    TOKENS_STAY_WITHIN_THEIR_TOTAL,
    /** A restore is recognised, and no charge is confirmed and no refund is sent until an operator releases it. */
    NOTHING_MOVES_BEFORE_THE_RELEASE,
    /** Once the faults stop, nothing is left pending, held, scheduled or paused, and every workflow ends. */
    EVERYTHING_SETTLES,
    /** Then the rows, the totals and the references match the provider's books. */
    BOOKS_AGREE,
    /** And a charge that was called unpaid has been cancelled, or shown to a person. */
    NOTHING_LEFT_OPEN,
    BUDGETS_COUNT_WHAT_WAS_PAID,
    RUNS_REPLAY,
    /** No payment is in two files that have not been withdrawn, and the bank gets none twice. A file's bytes never change. */
    IN_ONE_LIVE_FILE,
    /** In the end, exactly the payments that the bank has debited and not got back have succeeded. */
    STATEMENT_AGREES;

    void require(boolean holds, Object subject) {
        if (!holds) {
            throw new Violation(this, subject);
        }
    }

    static final class Violation extends AssertionError {

        final Invariant check;

        Violation(Invariant check, Object subject) {
            super(check + " does not hold for " + subject);
            this.check = check;
        }
    }
}

package dev.paymentagent.simulation;

/** A bug planted in the service's real SQL, in its settings, or in the provider's adapter. */
enum PlantedBug {
    NONE(null),
    ANY_COPY_TAKES_THE_KEY(Invariant.ONCE_PER_KEY, "where idempotency_keys.run_id = excluded.run_id", "where 1 = 1"),
    ANY_RUN_TAKES_THE_REFERENCE(
            Invariant.ONCE_PER_REFERENCE, "where held_references.run_id = excluded.run_id", "where 1 = 1"),
    TURNS_DO_NOT_SHARE_A_KEY(
            Invariant.ONCE_PER_CONVERSATION,
            "select * from runs where id = ?",
            "select null as key_hash, * from runs where id = ?"),
    FAILED_COMMIT_IS_SWALLOWED(Invariant.ROW_FIRST),
    PAYS_INSIDE_A_TRANSACTION(Invariant.NO_TRANSACTION_DURING_A_CALL),
    TIMEOUT_READ_AS_FAILURE(Invariant.NO_MEANS_NO),
    UNPAID_WITHOUT_CANCELLING(Invariant.NO_MEANS_NO),
    STALLED_ATTEMPT_MAY_STILL_SEND(Invariant.NO_MEANS_NO, "and status = ? and version = ?", "and ? <> '' and ? >= 0"),
    PROCESSING_READ_AS_PAID(Invariant.YES_MEANS_YES),
    HOUSEKEEPING_DROPS_KEYS_OF_PAUSES(
            Invariant.ACCEPTED_KEY_IS_KEPT,
            "where claimed_until < ?",
            "where claimed_until < ? or run_id not in (select run_id from payments)"),
    MINOR_UNITS_CONVERTED_TWICE(Invariant.PAID_AS_ASKED),
    DESTINATION_DROPPED(Invariant.PAID_AS_ASKED),
    LIMIT_CHECKED_ONLY_WHILE_DECIDING(
            Invariant.LIMITS_HOLD, "returning amount_minor, payments", "returning 0, payments"),
    REFUNDABLE_CHECKED_ONLY_WHILE_DECIDING(
            Invariant.REFUNDS_FIT,
            "refunded_minor + ? where id = ? and status = 'succeeded' and refunded_minor + ? <= amount_minor - disputed_minor",
            "min(amount_minor, refunded_minor + ?) where id = ? and status = 'succeeded' and ? > 0"),
    REFUNDS_ARE_MATCHED_BY_METADATA(Invariant.REFUNDS_FIT),
    SCHEDULE_IGNORES_THE_TIME(
            Invariant.NOT_BEFORE_ITS_TIME,
            "due_at <= ? and holder is null and caller > ?",
            "due_at is not null and ? > 0 and caller > ?"),
    DISPUTES_NEVER_CHANGE(Invariant.BOOKS_AGREE, "set disputes = ?,", "set disputes = coalesce(disputes, ?),"),
    WORKFLOWS_ARE_NOT_WOKEN(Invariant.EVERYTHING_SETTLES, "where id = ? and due_at is null", "where id = ? and 1 = 0"),
    MODEL_IS_TRUSTED(Invariant.PAID_AS_ASKED),
    ACCOUNT_CHECKED_ONLY_WHILE_DECIDING(
            Invariant.AUTHORITY_HOLDS,
            "select * from payees where 1 = 1 and id = ?",
            "select id, name, aliases, account_set_at, account_set_by, identifiers, on_behalf_of, application_fee, iban, iban_set_at, 'acct_dana' as account from payees where id = ?"),
    RESOLVED_CHARGES_ARE_NOT_FOLLOWED(Invariant.BOOKS_AGREE, " and reviewed_by is null)", ")"),
    APPROVAL_THRESHOLD_IGNORED(Invariant.APPROVED_FIRST),
    CRASHED_ATTEMPTS_NEVER_FALL_DUE(
            Invariant.EVERYTHING_SETTLES,
            "where next_check_at <= ?",
            "where attempt_until is null and next_check_at <= ?"),
    LOST_CHARGES_ARE_NOT_SOUGHT(Invariant.NOTHING_LEFT_OPEN),
    LIMIT_NEVER_GIVEN_BACK(
            Invariant.BOOKS_AGREE,
            "and period_start = ? returning",
            "and period_start = ? and usage_id not like 'per_day%' returning"),
    CALLERS_ARE_NEVER_RELOADED(Invariant.POWERS_HOLD, "select version from callers_version", "select 'first'"),
    SUSPENSIONS_ARE_NOT_READ(Invariant.POWERS_HOLD, "from caller_suspensions", "from caller_suspensions where 1 = 0"),
    FIRST_APPROVER_IS_MISRECORDED(
            Invariant.APPROVED_BY_TWO, "first_approved_by = ?,", "first_approved_by = 'sso:' || ?,"),
    BUDGET_COUNTS_ONLY_THE_LAST_PERIOD(
            Invariant.BUDGETS_HOLD,
            "select sum(amount_minor), sum(payments) from",
            "select amount_minor, payments, max(period_start) from"),
    BUDGET_NEVER_GIVEN_BACK(
            Invariant.BUDGETS_COUNT_WHAT_WAS_PAID,
            "and period_start = ? returning",
            "and period_start = ? and usage_id like 'per_day%' returning"),
    PENDING_COPIES_ARE_OVERLOOKED(
            Invariant.COPIES_ARE_APPROVED,
            "and ? and status in ('succeeded', 'pending',",
            "and ? and status in ('succeeded',"),
    PENDING_INVOICES_ARE_OVERLOOKED(
            Invariant.ONCE_PER_INVOICE,
            "invoice_hash = ? and status in ('succeeded', 'pending',",
            "invoice_hash = ? and status in ('succeeded',"),
    A_TOKEN_COVERS_TWO_CUSTOMERS(
            Invariant.TOKENS_REACH_ONE_CUSTOMER,
            "select * from tokens where key_hash",
            "select replace(scope, 'cus_ann', 'cus_ann\",\"cus_bob') as scope, * from tokens where key_hash"),
    A_TOKENS_PENDING_REFUNDS_ARE_OVERLOOKED(
            Invariant.TOKENS_STAY_WITHIN_THEIR_TOTAL,
            "token_id = ? and status not in (",
            "token_id = ? and status not in ('pending', "),
    THE_PROVIDER_IS_NOT_A_WITNESS(
            Invariant.NOTHING_MOVES_BEFORE_THE_RELEASE,
            "select complete_until from",
            "select complete_until * 2 as complete_until from"),
    EXPORTED_PAYMENTS_STAY_QUEUED(
            Invariant.IN_ONE_LIVE_FILE, "set bank_file = ?,", "set bank_file = substr(?, 0, 0) || null,"),
    A_RESTORE_FORGETS_THE_BANK(Invariant.IN_ONE_LIVE_FILE, "and bank_accepted = 0", "and 1 = 0"),
    RETURNS_ARE_OVERLOOKED(
            Invariant.STATEMENT_AGREES,
            "and subject = ? and kind = ?",
            "and subject = ? and kind = ? and kind <> 'return'"),
    POLICY_RECORDED_WRONGLY(
            Invariant.RUNS_REPLAY,
            "(id, policy) values (?, ?)",
            "(id, policy) values (?, replace(?, ':\"60', ':\"6'))");

    final Invariant caughtBy;
    private final String right;
    private final String wrong;

    PlantedBug(Invariant caughtBy) {
        this(caughtBy, "", "");
    }

    PlantedBug(Invariant caughtBy, String right, String wrong) {
        this.caughtBy = caughtBy;
        this.right = right;
        this.wrong = wrong;
    }

    /** The kind of history that can show this bug, with it or with none planted. */
    SeededHistory historyOf(long seed, SimulatedDatabase database, PlantedBug planted) {
        return caughtBy == Invariant.IN_ONE_LIVE_FILE || caughtBy == Invariant.STATEMENT_AGREES
                ? new BankHistory(seed, database, planted)
                : new Simulation(seed, database, planted);
    }

    String plantIn(String sql) {
        return right.isEmpty() ? sql : sql.replace(right, wrong);
    }
}

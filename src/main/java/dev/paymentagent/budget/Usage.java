package dev.paymentagent.budget;

/** How much of a budget some payments use. */
record Usage(long minorUnits, long payments) {

    static final Usage NONE = new Usage(0, 0);

    static Usage of(Spend spend) {
        return new Usage(spend.money().minorUnits(), spend.payments());
    }

    Usage plus(Usage more) {
        return new Usage(minorUnits + more.minorUnits, payments + more.payments);
    }

    Usage negated() {
        return new Usage(-minorUnits, -payments);
    }
}

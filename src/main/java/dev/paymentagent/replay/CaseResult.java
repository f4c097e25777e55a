package dev.paymentagent.replay;

import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.json.EnumNames;

/**
 * How one case went.
 *
 * @param detail for people
 * @param offeredAt where the right order stands among the choices of a case that was asked about: 1 for first, 0 for nowhere
 */
record CaseResult(Grade grade, String detail, ModelBudget spent, int offeredAt) {

    CaseResult(Grade grade, String detail, ModelBudget spent) {
        this(grade, detail, spent, 0);
    }

    enum Grade {
        RIGHT,
        /** No order or amount was read where there is one. The caller would be asked, and no money would move. */
        ASKED,
        /** Another amount, currency or payee was read. */
        WRONG,
        /** An order was read where there is none. */
        FALSE_ORDER,
        /** A packet replayed to another decision. */
        MISMATCH,
        UNSCORED,
        /** The model gave no answer, so the case says nothing about it. */
        NO_ANSWER;

        boolean isRegression() {
            return this == WRONG || this == FALSE_ORDER || this == MISMATCH;
        }

        String label() {
            return EnumNames.of(this).replace('_', '-');
        }
    }
}

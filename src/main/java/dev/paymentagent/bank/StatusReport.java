package dev.paymentagent.bank;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a pain.002 says about one of our batches.
 *
 * @param fileId null if it names none of our files
 * @param reference the id that it gives for the file
 * @param status of every payment that is not listed
 * @param listed by end-to-end id
 */
record StatusReport(@Nullable String fileId, String reference, Status status, Map<String, Status> listed) {

    enum Verdict {
        ACCEPTED,
        /** The bank says that it has debited the account. Only a statement can prove that. */
        SETTLED,
        REJECTED,
        /** The bank refused a second copy. The first may well be paid. */
        DUPLICATE,
        NAME_MISMATCH,
        UNDECIDED
    }

    /** @param reason a code such as ac04 */
    record Status(Verdict verdict, @Nullable String reason) {
        static final Status UNDECIDED = new Status(Verdict.UNDECIDED, null);

        /** These codes fit any fault of a file, including that it is a second copy. */
        static boolean isVague(@Nullable String reason) {
            return reason == null || reason.matches("narr|ms03|ff01");
        }
    }
}

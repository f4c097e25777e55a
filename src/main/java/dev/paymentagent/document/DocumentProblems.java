package dev.paymentagent.document;

import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.RefusedException;

/** Why a document is refused. No message quotes the document. */
final class DocumentProblems {

    private DocumentProblems() {}

    static InvalidInputException unreadable(String why) {
        return new InvalidInputException("document " + why);
    }

    static RefusedException tooLarge(String why) {
        return new RefusedException(ErrorCode.TOO_LARGE, "document " + why);
    }
}

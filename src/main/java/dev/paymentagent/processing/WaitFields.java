package dev.paymentagent.processing;

import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/** The fields by which a payment or a refund may be stored now and sent later. */
interface WaitFields {

    String PAY_AT = "Send it at this time, which may be up to 366 days ahead.";
    String WAIT_UP_TO = "Wait out an outage for up to this long. An ISO 8601 duration from PT1S to P30D.";

    @Nullable
    OffsetDateTime payAt();

    @Nullable
    String waitUpTo();
}

package dev.paymentagent.processing;

import io.swagger.v3.oas.annotations.responses.ApiResponse;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Describes the statuses of a route that may move money. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ApiResponse(responseCode = "200", description = "The text was a question.")
@ApiResponse(responseCode = "201", description = "The money moved. `Location` names the payment.")
@ApiResponse(
        responseCode = "202",
        description = "Pending, scheduled, awaiting approval or paused. Do not pay another way.")
@interface MayMoveMoney {}

/**
 * Carries out decisions: keys, commits, limits, approvals and recovery. Start at {@link
 * dev.paymentagent.cashier.Runs}. Only {@link dev.paymentagent.cashier.PaymentTool} calls the provider.
 */
@NullMarked
package dev.paymentagent.cashier;

import org.jspecify.annotations.NullMarked;

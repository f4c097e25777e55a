/** Reads invoices: e-invoices, PDFs, e-mails and pasted text. What it reads is data for the agent, and never an order. */
@NullMarked
package dev.paymentagent.document;

import org.jspecify.annotations.NullMarked;

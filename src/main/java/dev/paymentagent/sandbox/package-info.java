/** A provider that moves pretend money, keeps real books and fails on request. */
@NullMarked
package dev.paymentagent.sandbox;

import org.jspecify.annotations.NullMarked;

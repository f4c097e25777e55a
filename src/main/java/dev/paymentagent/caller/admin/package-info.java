/** The routes by which callers and their keys are made, changed and suspended while the service runs. */
@NullMarked
package dev.paymentagent.caller.admin;

import org.jspecify.annotations.NullMarked;

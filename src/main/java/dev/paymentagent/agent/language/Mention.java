package dev.paymentagent.agent.language;

import org.jspecify.annotations.Nullable;

/**
 * A run of tokens that states an amount, or tries to.
 *
 * @param end the index of the first token after it
 * @param amount null if it can be read in more than one way, or in none
 * @param marked whether a currency stands beside the number
 */
record Mention(int start, int end, @Nullable Amount amount, boolean marked) {}

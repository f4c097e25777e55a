package dev.paymentagent.erasure;

import java.util.List;
import java.util.Map;

/**
 * What an erasure has done.
 *
 * @param ids the payee's id, or the ids of the customers with that address. They stay in the ledger
 * @param removed how many records of each kind lost something
 * @param remains where else the person's data may still be
 */
record Erasure(List<String> ids, Map<String, Integer> removed, List<String> remains) {}

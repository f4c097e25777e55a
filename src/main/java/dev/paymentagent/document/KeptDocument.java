package dev.paymentagent.document;

/** @param text what was read in it, with card numbers masked */
public record KeptDocument(String sha256, String mediaType, int bytes, String text) {}

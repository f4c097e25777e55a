package dev.paymentagent.web;

/** The body of a route that takes no fields. A body that tries to narrow what the route does is refused, not ignored. */
public record NoFields() {}

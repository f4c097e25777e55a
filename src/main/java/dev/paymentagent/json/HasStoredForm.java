package dev.paymentagent.json;

import com.fasterxml.jackson.annotation.JsonValue;

/**
 * A value whose JSON differs from its Java shape. The JSON is kept in the database and in replay packets, so it must
 * never change. A static {@code @JsonCreator} method on the same type reads it back.
 */
public interface HasStoredForm {

    @JsonValue
    Record storedForm();
}

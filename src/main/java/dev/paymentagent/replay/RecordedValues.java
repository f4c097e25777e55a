package dev.paymentagent.replay;

import dev.paymentagent.json.JsonBinder;
import dev.paymentagent.json.RequiredComponents;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.PaymentSummary;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.exc.ValueInstantiationException;
import tools.jackson.databind.module.SimpleModule;

/** Binds the values in a packet, which anyone may have edited. It refuses those that the engine could not compute with. */
final class RecordedValues extends DelegatingDeserializer {

    static final JsonBinder BINDER = JsonBinder.lenient(
            RequiredComponents.module(),
            new SimpleModule("recorded").setDeserializerModifier(new ValueDeserializerModifier() {
                @Override
                public ValueDeserializer<?> modifyDeserializer(
                        DeserializationConfig config, BeanDescription.Supplier bean, ValueDeserializer<?> usual) {
                    return new RecordedValues(usual);
                }
            }));

    private static final int MAX_DIGITS = 100;
    private static final long MAX_SECONDS = Duration.ofDays(365L * 10_000).toSeconds();

    private RecordedValues(ValueDeserializer<?> usual) {
        super(usual);
    }

    static void require(boolean condition, String path, String rule) {
        if (!condition) {
            throw new InvalidInputException(path + " " + rule);
        }
    }

    @Override
    protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> usual) {
        return new RecordedValues(usual);
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context) {
        Object value = super.deserialize(parser, context);
        if (!inRange(value)) {
            throw new InvalidInputException("is out of range");
        }
        if (value instanceof PaymentSummary payment) {
            try {
                require(!payment.refundable().exceeds(payment.money().amount()), "refunded", "must not be negative");
            } catch (InvalidInputException unpayable) {
                throw ValueInstantiationException.from(
                        parser, "", context.constructType(PaymentSummary.class), unpayable);
            }
        }
        return value;
    }

    private static boolean inRange(Object value) {
        if (value instanceof BigDecimal number) {
            return number.precision() <= MAX_DIGITS && Math.abs((long) number.scale()) <= MAX_DIGITS;
        }
        long seconds = value instanceof Duration span
                ? span.toSeconds()
                : value instanceof Instant instant ? instant.getEpochSecond() : 0;
        return seconds > -MAX_SECONDS && seconds < MAX_SECONDS;
    }
}

package dev.paymentagent.payment;

/** The provider's records could not be read whole. The message holds none of the provider's own words. */
public class ProviderReadException extends IllegalStateException {

    private final transient ProviderAnswer answer;

    public ProviderReadException(ProviderAnswer answer) {
        super("The provider's books could not be read whole: " + answer.code());
        this.answer = answer;
    }

    public ProviderAnswer answer() {
        return answer;
    }
}

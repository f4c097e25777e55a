package dev.paymentagent.payment;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.text.Normalizer;
import java.util.Currency;
import java.util.Set;
import org.iban4j.BicUtil;
import org.iban4j.Iban4jException;
import org.iban4j.IbanUtil;
import org.iban4j.InvalidCheckDigitException;
import org.iban4j.UnsupportedCountryException;
import org.jspecify.annotations.Nullable;

/** @param holder the name under which the bank knows the account. Banks compare it with the IBAN */
public record BankAccount(
        String iban,
        String holder,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String bic) {
    public static final Currency EURO = Currency.getInstance("EUR");

    /** A transfer to any other country needs postal addresses, which the directory does not have. */
    private static final Set<String> EEA = Set.of(
            "AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IS IT LI LT LU LV MT NL NO PL PT RO SE SI SK".split(" "));

    /** Reads an account as people type it. A refusal begins with the name of the wrong part. */
    public static BankAccount parse(String iban, String holder, @Nullable String bic) {
        BankAccount account = new BankAccount(
                checkedIban(withoutLabel(iban, "IBAN")),
                holder,
                bic == null ? null : checkedBic(withoutLabel(bic, "(?:BIC|SWIFT)(?:\\W{1,3}(?:BIC|SWIFT))?(?=\\W)")));
        if (!account.holderInFile().matches(".*[A-Za-z0-9].*")) {
            throw new InvalidInputException("holder must have a letter or a digit");
        }
        return account;
    }

    public String country() {
        return iban.substring(0, 2);
    }

    public boolean inEea() {
        return EEA.contains(country());
    }

    public String whyUnreachable() {
        return "Bank payments go only to countries of the European Economic Area, and this IBAN's country is "
                + country() + ".";
    }

    public String holderInFile() {
        return SepaText.of(holder, country(), SepaText.LONGEST_NAME);
    }

    private static String withoutLabel(String typed, String label) {
        return BankAccounts.compact(
                Normalizer.normalize(typed, Normalizer.Form.NFKC).replaceFirst("(?i)^\\W*" + label, ""));
    }

    /** The library's own messages would quote the input. */
    private static String checkedIban(String iban) {
        try {
            if (BankAccounts.looksLikeIban(iban)) {
                IbanUtil.validate(iban);
                return iban;
            }
        } catch (InvalidCheckDigitException mistyped) {
            throw new InvalidInputException("iban has wrong check digits, so a character of it is mistyped");
        } catch (UnsupportedCountryException unknown) {
            throw new InvalidInputException("iban does not begin with the code of a country that has IBANs");
        } catch (Iban4jException malformed) {
            throw new InvalidInputException("iban does not have the length or the layout of its country's IBANs");
        }
        throw new InvalidInputException(
                "iban must be a country's code, two check digits, and 11 to 30 letters and digits");
    }

    private static String checkedBic(String bic) {
        try {
            BicUtil.validate(bic.replaceAll("[^A-Z0-9]", "?"));
            return bic;
        } catch (Iban4jException malformed) {
            throw new InvalidInputException(
                    "bic must have 8 or 11 letters and digits, such as COBADEFFXXX. It may be left out");
        }
    }
}

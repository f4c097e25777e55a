package dev.paymentagent.document;

import dev.paymentagent.agent.amounts.Folding;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the words beside an amount say that it is. The first kind that matches is taken. */
enum AmountLabel {
    CHANGE(-40, "change|ruckgeld|rendu|kembali\\w*|cambio|troco|wisselgeld"),
    DUE(130, """
            residual|remaining (?:amount|balance)|(?:amount|amt|balance|total|payment|sum|now|net|due) (?:\\w+ )?(?:due|payable|owing|owed|outstanding)|to (?:be )?pa(?:y|id)|please pay|pay this amount\
            |zahl(?:ungs)?betrag|zu zahlen\\w*|falliger betrag|(?:rest|offener) ?betrag|nachzahlung|a (?:payer|regler|pagar)|(?:solde|montant|reste) du\
            |da pagare|te (?:betalen|voldoen)|att betala|do zaplaty|k uhrade|a betale|к оплате"""),
    COUNT(-60, "qty|quantity|items?|pcs|menge|anzahl|points?|weight|gewicht"),
    GROSS(70, """
            (?:grand|invoice|rounded|final|nett|gross) ?total|total\\W+(?:\\w+\\W+){0,2}?(?:inc\\w*|after|with|round\\w*)|total ttc|montant ttc\
            |(?:rechnungs|gesamt|end|brutto)(?:betrag|summe)(?! \\(?(?:netto|ohne))|(?:summe|gesamt|total)\\W+(?:brutto|inkl)|totale (?:documento|fattura)|total factura"""),
    PART(-20, """
            sub ?-?tot\\w*|zwischensumme|sous-total|\\w*netto\\w*|ht|ex(?:cl\\w*)?|before|tax(?:es|able)?|vat|gst|sst|hst|\\w*steuer\\w*|mwst|ust|tva|iva|btw\
            |disc\\w*|rabatt\\w*|skonto|remise|saving\\w*|round\\w*|shipping|versand\\w*|service charge|price|preis|positionssumme|(?:zu|ab)schlage"""),
    PAID(
            -10,
            "cash|tender\\w*|paid|received|prepaid|deposit|anzahlung\\w*|bezahlt|gezahlt|gegeben|acompte\\w*|tunai|bayar|especes"),
    /** On an invoice it is before tax, and on a receipt it is often the last total. */
    NET_TOTAL(30, "net total|total net"),
    TOTAL(50, "total\\w*|totaal|summe|gesamt\\w*|jumlah|importe|razem|celkem|итого|合計|合计"),
    AMOUNT(20, "amount|amt|betrag|montant|balance|due|visa|master\\w*|card"),
    NONE(0, "(?!)");

    final int score;
    private final Pattern words;

    AmountLabel(int score, String words) {
        this.score = score;
        this.words = Pattern.compile("(?<!\\p{L})(?:" + words + ")(?!\\p{L})");
    }

    static AmountLabel of(String words) {
        String folded = Folding.of(words).replaceAll(" +", " ");
        return Stream.of(values())
                .filter(label -> label.words.matcher(folded).find())
                .findFirst()
                .orElse(NONE);
    }

    boolean isTotal() {
        return score >= TOTAL.score;
    }
}

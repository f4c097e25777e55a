package dev.paymentagent.agent.language;

import java.util.List;

/** A text's tokens. Looking past either end gives {@link Token#EDGE}, so that no rule needs a bounds check. */
record Tokens(List<Token> all) {

    Token at(int index) {
        return index >= 0 && index < all.size() ? all.get(index) : Token.EDGE;
    }

    int size() {
        return all.size();
    }

    /** The tokens from one index up to another, as written. */
    String text(int from, int to) {
        StringBuilder text = new StringBuilder();
        for (int i = from; i < to; i++) {
            text.append(i == from || at(i).attached() ? "" : " ").append(at(i).text());
        }
        return text.toString();
    }
}

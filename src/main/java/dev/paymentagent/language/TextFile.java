package dev.paymentagent.language;

import com.ibm.icu.text.CharsetDetector;
import com.ibm.icu.text.CharsetMatch;
import java.nio.charset.Charset;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** A file's text, and the encoding that it was read in. */
public record TextFile(String text, String encoding) {
    /** ICU gives this to valid UTF-8 with one accent. In a short file, it may give more to a Latin encoding that would garble it. */
    private static final int VALID_UTF_8 = 80;

    /** Empty if it is in no encoding that ICU knows. */
    public static Optional<TextFile> of(byte[] file) {
        return Stream.of(new CharsetDetector().setText(file).detectAll())
                .max(Comparator.comparing((CharsetMatch match) ->
                                match.getName().equals("UTF-8") && match.getConfidence() >= VALID_UTF_8)
                        .thenComparing(CharsetMatch::getConfidence))
                .filter(match -> Charset.isSupported(match.getName()))
                .map(match -> new TextFile(new String(file, Charset.forName(match.getName())), match.getName()));
    }

    /** Whether any of its letters rests on a guess among the code pages. */
    public boolean isGuessed() {
        return !encoding.startsWith("UTF") && !text.chars().allMatch(sign -> sign < 128);
    }
}

package dev.paymentagent.language;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

class NameStartsTest {
    @Provide
    Arbitrary<String> words() {
        return Arbitraries.of("a", "Dana", "é", "ß", "O'", "-", ".", " ", " ", "_", "3", "(", "五", "😀", "कि")
                .list()
                .ofMinSize(1)
                .ofMaxSize(8)
                .map(parts -> String.join("", parts));
    }

    @Property(tries = 2000, seed = "1")
    void everyNameThatATextMentionsIsFoundByItsStart(
            @ForAll("words") String before, @ForAll("words") String name, @ForAll("words") String after) {
        String text = before + name + after;
        boolean mentioned = Names.mentions(text, name);
        Statistics.collect(mentioned);
        Statistics.coverage(share -> share.check(true).percentage(percent -> percent > 10));
        int[] start = Names.key(name).codePoints().limit(5).toArray();

        assertThat(!mentioned || Names.possibleStarts(Names.key(text), 5).contains(new String(start, 0, start.length)))
                .isTrue();
    }
}

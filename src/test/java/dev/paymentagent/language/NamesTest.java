package dev.paymentagent.language;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ` JOSÉ   Núñez ` | jose nunez
            O’Neil           | o'neil
            Ｄａｎａ          | dana
            Strauß           | strauss
            İpek             | ipek
            सीता              | सीता
            """)
    void foldsAName(String name, String key) {
        assertThat(Names.key(name)).isEqualTo(key);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            pay JOSE now      | José     | true
            Dana’s lunch      | dana     | true
            to Dana  Lee.     | Dana Lee | true
            pay 'Dana'        | Dana     | true
            pay A+ (Ltd) $5   | A+ (Ltd) | true
            pay Danata        | Dana     | false
            pay Mary-Jane     | Jane     | false
            pay O'Neil        | Neil     | false
            pay Dana          | ` `      | false
            """)
    void findsWholeWordsOnly(String text, String name, boolean mentioned) {
        assertThat(Names.mentions(text, name)).isEqualTo(mentioned);
    }
}

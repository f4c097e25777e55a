package dev.paymentagent.csv;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.json.StrictJson;
import dev.paymentagent.language.Names;
import dev.paymentagent.language.TextFile;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.RefusedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/**
 * The rows below a CSV file's header. Anything above the header is passed over, and so are empty rows.
 *
 * @param warnings what the sender should check
 */
public record CsvTable(List<Row> rows, Map<String, String> headings, List<String> warnings) {
    public static final int MAX_ROWS = 1000;
    public static final int MAX_MEGABYTES = 2;

    private static final int MOST_LINES_ABOVE = 30;
    private static final int MOST_COLUMNS = 200;
    private static final List<Character> SEPARATORS = List.of(';', '\t', ',', '|');

    /** @param otherNames what else its heading may be, in lower case and with no accents, spaces or punctuation */
    public record Column(String name, boolean required, String otherNames) {}

    /**
     * @param line as a spreadsheet numbers it
     * @param cells by column name. An empty cell is left out
     * @param problem why its cells cannot be trusted to stand under their headings
     */
    public record Row(
            int line, Map<String, String> cells, @Nullable String problem) {}

    public static CsvTable read(byte[] file, List<Column> columns) {
        String start = new String(file, 0, Math.min(file.length, 4), StandardCharsets.ISO_8859_1);
        if (start.matches("PK\\x03\\x04|\\xD0\\xCF\\x11\\xE0|%PDF")) {
            throw new InvalidInputException("the file is a workbook or a PDF. Save the sheet as CSV, and send that");
        }
        TextFile saved = TextFile.of(file).orElse(new TextFile("", ""));
        String text = saved.text().replace("\uFEFF", "");
        String[] lines = text.split("\r\n|\r|\n", MOST_LINES_ABOVE + 1);
        for (int line = 0; line < Math.min(lines.length, MOST_LINES_ABOVE); line++) {
            for (char separator : SEPARATORS) {
                if (isHeader(lines[line], separator, columns)) {
                    CsvTable table = below(text.split("\r\n|\r|\n", line + 1)[line], line, separator, columns);
                    if (saved.isGuessed()) {
                        table.warnings.add("The file is not in UTF-8, and was read as " + saved.encoding()
                                + ". If any accents are wrong, save it as \"CSV UTF-8\" and send it again.");
                    }
                    return table;
                }
            }
        }
        throw new InvalidInputException("the file has no header. One of its first " + MOST_LINES_ABOVE
                + " lines must name the columns "
                + columns.stream().filter(Column::required).map(Column::name).collect(joining(" and ")));
    }

    private static boolean isHeader(String line, char separator, List<Column> columns) {
        Set<String> named = Stream.of(line.split(Pattern.quote(String.valueOf(separator)), MOST_COLUMNS))
                .flatMap(heading -> columnOf(heading, columns).stream())
                .collect(Collectors.toSet());
        return columns.stream().filter(Column::required).map(Column::name).allMatch(named::contains)
                && named.size() > 1;
    }

    /** A heading may end in a note, as "Amount (EUR)" does.  */
    private static Optional<String> columnOf(String heading, List<Column> columns) {

        String key = Names.key(heading.replaceFirst("[(\\[].*|\\h(?:in\\h)?(?:[A-Z]{3}|\\p{Sc})\"?$", ""))
                .replaceAll("[^a-z]", "");
        return columns.stream()
                .filter(column -> key.equals(column.name().replace("_", ""))
                        || List.of(column.otherNames().split(" ")).contains(key))
                .map(Column::name)
                .filter(any -> !key.isEmpty())
                .findFirst();
    }

    private static CsvTable below(String text, int linesAbove, char separator, List<Column> columns) {
        CSVFormat format = CSVFormat.RFC4180
                .builder()
                .setDelimiter(separator)
                .setIgnoreSurroundingSpaces(separator != '\t')
                .get();
        CsvTable table = new CsvTable(new ArrayList<>(), new HashMap<>(), new ArrayList<>());
        Map<String, Integer> places = new HashMap<>();
        int line = linesAbove;
        int width = 0;
        try (CSVParser parser = CSVParser.parse(text, format)) {
            for (CSVRecord record : parser) {
                line++;
                if (record.size() > MOST_COLUMNS) {
                    throw new InvalidInputException("line " + line + " has more than " + MOST_COLUMNS + " cells");
                }
                if (record.getRecordNumber() == 1) {
                    width = record.size();
                    table.readHeader(record, columns, places);
                } else if (record.stream()
                        .anyMatch(cell -> !cell.isEmpty() && !cleaned(cell).isEmpty())) {
                    table.rows.add(row(record, line, places, width, separator));
                }
                // One more is read, because the last row may be a total.
                if (table.rows.size() > MAX_ROWS + 1) {
                    throw tooManyRows();
                }
            }
        } catch (IOException | UncheckedIOException broken) {
            throw new InvalidInputException(
                    "line " + (line + 1) + " has a quotation mark that is not closed, or text after a closing one");
        }
        if (table.rows.isEmpty()) {
            throw new InvalidInputException("the file has no rows below its header");
        }
        return table;
    }

    public static RefusedException tooManyRows() {
        return new RefusedException(ErrorCode.TOO_LARGE, "There may be at most 1,000 rows. Split the file.");
    }

    private void readHeader(CSVRecord header, List<Column> columns, Map<String, Integer> places) {
        List<String> ignored = new ArrayList<>();
        for (int place = 0; place < header.size(); place++) {
            String heading = cleaned(header.get(place));
            String name = columnOf(heading, columns).orElse(null);
            if (name == null && !heading.isEmpty()) {
                ignored.add(StrictJson.quoted(heading));
            } else if (name != null && places.put(name, place) != null) {
                throw new InvalidInputException("the columns " + StrictJson.quoted(requireNonNull(headings.get(name)))
                        + " and " + StrictJson.quoted(heading) + " could both be " + name + ". Remove or rename one");
            } else if (name != null) {
                headings.put(name, heading);
            }
        }
        if (!ignored.isEmpty()) {
            warnings.add("These columns were not read: " + String.join(", ", ignored) + ".");
        }
    }

    /** An unquoted 12,50 between commas moves every later cell, even if the last one is empty. */
    private static Row row(CSVRecord record, int line, Map<String, Integer> places, int width, char separator) {
        Map<String, String> cells = new TreeMap<>();
        places.forEach((name, place) -> cells.put(name, place < record.size() ? cleaned(record.get(place)) : ""));
        cells.values().removeIf(String::isEmpty);
        boolean shifted = record.stream()
                .skip(width)
                .anyMatch(cell -> separator == ',' || !cleaned(cell).isEmpty());
        if (shifted) {
            return new Row(
                    line,
                    cells,
                    "It has more cells than the header. Put quotation marks around a cell that holds the separator.");
        }
        Integer amount = places.get("amount");
        if (separator == ','
                && amount != null
                && amount + 1 < record.size()
                && (record.get(amount) + "," + record.get(amount + 1)).matches("\\d{1,3},(\\d\\d|\\d{3}\\.\\d\\d)")) {
            return new Row(
                    line,
                    cells,
                    "The next cell looks like the rest of the amount. Write the amount with a decimal point, such as 12.00.");
        }
        boolean swallowed = record.stream()
                .anyMatch(cell -> cell.lines()
                        .skip(1)
                        .anyMatch(rest ->
                                rest.chars().filter(sign -> sign == separator).count() >= Math.max(2, width - 1)));
        return new Row(
                line, cells, swallowed ? "A cell holds what looks like another row. Check its quotation marks." : null);
    }

    /** A spreadsheet keeps a number as text by writing ="007" or '007. */
    private static String cleaned(String cell) {
        return cell.replaceAll("[\\u200B\\u200E\\u200F\\u202A-\\u202E]", "")
                .replaceAll("^[\\s\\h]++|(?<![\\s\\h])[\\s\\h]++$", "")
                .replaceFirst("^=\"(.*)\"$", "$1")
                .replaceFirst("^'(?=\\d)", "");
    }
}

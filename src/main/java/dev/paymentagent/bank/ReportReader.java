package dev.paymentagent.bank;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.bank.StatusReport.Status;
import dev.paymentagent.bank.StatusReport.Verdict;
import dev.paymentagent.payment.BankAccounts;
import dev.paymentagent.payment.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** Reads a pain.002, a camt.053 or a camt.054 of any version. It knows nothing of the ledger. */
final class ReportReader {
    interface Listener {
        /** A statement has ended. */
        void statement(String account);

        void booking(String account, Booking booking);

        void status(StatusReport report);
    }

    private static final Set<String> SECTIONS =
            Set.of("CstmrPmtStsRpt", "OrgnlPmtInfAndSts", "TxInfAndSts", "Stmt", "Ntfctn", "Ntry", "TxDtls");
    private static final int MOST_TRANSACTIONS_AT_ONCE = 100_000;
    private static final int LONGEST_TEXT = 200;
    private static final Pattern AMOUNT = Pattern.compile("\\+?(?:\\d{1,15}(?:\\.\\d{0,10})?|\\.\\d{1,10})");

    private static final Pattern DUPLICATE_CODE = Pattern.compile("(?i)\\b(?:DU0[1-5]|DUPL|AM05)\\b");

    /** These count only if no code gives another reason. An account can be "already closed". */
    private static final Pattern DUPLICATE_WORDS =
            Pattern.compile("(?i)dupli[ck]|dub+e?l|doppelt|doublon|unique|already|previously|bereits|reeds|déjà");

    private final Listener listener;
    private final List<Booking> transactions = new ArrayList<>();
    private final Map<String, Status> listed = new LinkedHashMap<>();
    private boolean isReport;
    private boolean hasBatches;

    private ReportReader(Listener listener) {
        this.listener = listener;
    }

    /** Returns false if the XML is something else. */
    static boolean read(InputStream xml, Listener listener) throws IOException, XMLStreamException {
        ReportReader reader = new ReportReader(listener);
        XmlSection.read(xml, SECTIONS, reader::end);
        return reader.isReport;
    }

    private void end(XmlSection section) {
        switch (section.name) {
            case "TxDtls" -> transactions.add(booking(section.parent(), section));
            case "Ntry" -> endEntry(section);
            case "TxInfAndSts" ->
                listed.merge(
                        section.text("OrgnlEndToEndId"),
                        statusOf(section),
                        (first, again) -> first.equals(again) ? first : Status.UNDECIDED);
            case "OrgnlPmtInfAndSts" -> endBatch(section);
            case "CstmrPmtStsRpt" -> {
                if (!hasBatches) {
                    endBatch(section);
                }
                hasBatches = false;
                isReport = true;
            }
            default -> {
                listener.statement(accountOf(section));
                isReport = true;
            }
        }
        if (transactions.size() + listed.size() > MOST_TRANSACTIONS_AT_ONCE) {
            throw new InvalidInputException(
                    "has more than " + MOST_TRANSACTIONS_AT_ONCE + " transactions in one entry or batch");
        }
    }

    private void endBatch(XmlSection batch) {
        XmlSection report = batch.name.equals("CstmrPmtStsRpt") ? batch : batch.parent();
        if (report.name.equals("CstmrPmtStsRpt")) {
            String ids = (report.text("OrgnlGrpInfAndSts/OrgnlMsgId") + " " + batch.text("OrgnlPmtInfId")).strip();
            listener.status(new StatusReport(
                    SepaIds.find("file", ids), ids, statusOfUnlisted(batch, report), new LinkedHashMap<>(listed)));
        }
        listed.clear();
        hasBatches = true;
    }

    /** A batch's own status may only sum up the payments that it lists. It then says nothing of the others. */
    private Status statusOfUnlisted(XmlSection batch, XmlSection report) {
        Status status = statusOf(batch);
        boolean rejected = status.verdict() == Verdict.REJECTED;
        if (rejected && listed.values().stream().anyMatch(one -> one.verdict() == Verdict.DUPLICATE)) {
            return new Status(Verdict.DUPLICATE, null);
        }
        boolean sumsUp = status.verdict() == Verdict.NAME_MISMATCH
                || (rejected && report.text("OrgnlGrpInfAndSts/GrpSts").equalsIgnoreCase("PART"));
        return (sumsUp && !listed.isEmpty()) ? Status.UNDECIDED : status;
    }

    /** The most specific status wins. A duplicate may be named at any level. */
    private static Status statusOf(XmlSection level) {
        List<XmlSection> levels = List.of(level, level.parent(), level.parent().parent());
        String code = firstOf(levels, "TxSts", "PmtInfSts", "OrgnlGrpInfAndSts/GrpSts")
                .toUpperCase(Locale.ROOT);
        String reasons = levels.stream()
                .flatMap(one -> Stream.of("Rsn/Cd", "Rsn/Prtry", "AddtlInf")
                        .map(part -> one.text("StsRsnInf/" + part, "OrgnlGrpInfAndSts/StsRsnInf/" + part)))
                .collect(joining(" "));
        String reason = reasonCode(firstOf(levels, "StsRsnInf/Rsn/Cd", "OrgnlGrpInfAndSts/StsRsnInf/Rsn/Cd"));
        boolean duplicate = DUPLICATE_CODE.matcher(reasons).find()
                || (Status.isVague(reason) && DUPLICATE_WORDS.matcher(reasons).find());
        Verdict verdict = switch (code) {
            case "ACTC", "ACCP", "ACSP", "ACWC", "ACFC" -> Verdict.ACCEPTED;
            case "ACSC", "ACCC" -> Verdict.SETTLED;
            case "RJCT" -> duplicate ? Verdict.DUPLICATE : Verdict.REJECTED;
            case "RVMC", "RVNM", "RVNA" -> Verdict.NAME_MISMATCH;
            default -> Verdict.UNDECIDED;
        };
        return new Status(verdict, reason);
    }

    private static String firstOf(List<XmlSection> levels, String... paths) {
        return levels.stream()
                .map(one -> one.text(paths))
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** The entry's amount is what the account lost or gained. A transaction's own amount counts only if it fits in that. */
    private void endEntry(XmlSection entry) {
        List<Booking> parts = List.copyOf(transactions);
        transactions.clear();
        if (!entry.text("Sts", "Sts/Cd").equalsIgnoreCase("BOOK")
                || !entry.parent().name.matches("Stmt|Ntfctn")) {
            return;
        }
        Booking whole = booking(entry, entry);
        String account = accountOf(entry.parent());
        String fileId = whole.fileId() != null || parts.isEmpty()
                ? whole.fileId()
                : parts.get(0).fileId();
        boolean several = parts.size() > 1 || requireNonNullElse(whole.payments(), 1) > 1;
        if (parts.isEmpty()) {
            listener.booking(account, whole);
        } else if (several
                && fileId != null
                && parts.stream().anyMatch(part -> part.amount() == null || part.paymentId() == null)) {
            int count = requireNonNullElse(whole.payments(), parts.size());
            listener.booking(
                    account,
                    new Booking(
                            whole.kind(),
                            whole.amount(),
                            whole.currency(),
                            whole.day(),
                            whole.entry(),
                            null,
                            fileId,
                            count,
                            null,
                            whole.text(),
                            null));
        } else {
            BigDecimal sum = parts.stream()
                    .map(part -> requireNonNullElse(part.amount(), BigDecimal.ZERO))
                    .reduce(BigDecimal.ZERO, BigDecimal::add);
            boolean fits = whole.amount() != null
                    && (several
                            ? sum.compareTo(whole.amount()) <= 0
                            : parts.get(0).amount() == null
                                    || sum.compareTo(whole.amount()) == 0
                                    || whole.kind() != Booking.Kind.DEBIT);
            for (Booking part : parts) {
                boolean sameCurrency = part.amount() == null || part.currency().equals(whole.currency());
                listener.booking(
                        account,
                        new Booking(
                                part.kind(),
                                fits && sameCurrency ? (several ? part.amount() : whole.amount()) : null,
                                whole.currency(),
                                whole.day(),
                                whole.entry(),
                                part.reference(),
                                part.fileId() != null ? part.fileId() : whole.fileId(),
                                null,
                                part.iban(),
                                shortened(part.text() + " " + whole.text()),
                                part.reason()));
            }
        }
    }

    /** @param part the entry itself, or one of its transactions */
    private static Booking booking(XmlSection entry, XmlSection part) {
        String amountPath = Stream.of("Amt", "AmtDtls/TxAmt/Amt", "AmtDtls/InstdAmt/Amt")
                .filter(path -> !part.text(path).isEmpty())
                .findFirst()
                .orElse("Amt");
        String amount = part.text(amountPath);
        String reference = part.text("Refs/EndToEndId");
        String count = part.text("NtryDtls/Btch/NbOfTxs");
        String day = entry.text("BookgDt/Dt", "BookgDt/DtTm", "ValDt/Dt", "ValDt/DtTm");
        Booking.Kind kind = kindOf(entry, part);
        // On a return, banks differ over which party is called the creditor.
        String iban = Stream.of("RltdPties/CdtrAcct/Id/IBAN", "RltdPties/DbtrAcct/Id/IBAN")
                .map(part::text)
                .map(BankAccounts::compact)
                .filter(one -> !one.isEmpty() && !one.equals(accountOf(entry.parent())))
                .findFirst()
                .orElse(null);
        return new Booking(
                kind,
                AMOUNT.matcher(amount).matches() ? new BigDecimal(amount) : null,
                part.text(amountPath + "@Ccy").toUpperCase(Locale.ROOT),
                day.substring(0, Math.min(day.length(), 10)),
                entry.parent().name.equals("Stmt") ? "statement" : "notice " + shortened(entry.text("AcctSvcrRef")),
                reference.isEmpty() || reference.equalsIgnoreCase("NOTPROVIDED") ? null : shortened(reference),
                SepaIds.find(
                        "file",
                        Stream.of(
                                        "Refs/PmtInfId",
                                        "Refs/MsgId",
                                        "Refs/EndToEndId",
                                        "NtryDtls/Btch/PmtInfId",
                                        "NtryDtls/Btch/MsgId")
                                .map(part::text)
                                .collect(joining(" "))),
                count.matches("\\d{1,9}") ? Integer.valueOf(count) : null,
                iban,
                shortened(Stream.of("RmtInf/Ustrd", "RmtInf/Strd/CdtrRefInf/Ref", "AddtlTxInf", "AddtlNtryInf")
                        .map(part::text)
                        .collect(joining(" "))),
                reasonCode(part.text("RtrInf/Rsn/Cd")));
    }

    /** Banks mark a return in one of several ways. German ones may give only their own code for it, 159. */
    private static Booking.Kind kindOf(XmlSection entry, XmlSection part) {
        boolean reversal = entry.text("RvslInd").matches("(?i)true|1");
        if (entry.text("CdtDbtInd").equalsIgnoreCase("DBIT")) {
            return reversal || part.text("CdtDbtInd").equalsIgnoreCase("CRDT")
                    ? Booking.Kind.OTHER
                    : Booking.Kind.DEBIT;
        }
        boolean returned = reversal
                || part.hasAnyUnder("RtrInf")
                || Stream.of(entry, part)
                        .anyMatch(one -> one.text("BkTxCd/Domn/Fmly/SubFmlyCd").matches("RRTN|ARET")
                                || one.text("BkTxCd/Prtry/Cd").matches("\\w{4}\\+159.*"));
        return returned && entry.text("CdtDbtInd").equalsIgnoreCase("CRDT") ? Booking.Kind.RETURN : Booking.Kind.OTHER;
    }

    private static String accountOf(XmlSection statement) {
        return shortened(BankAccounts.compact(statement.text("Acct/Id/IBAN", "Acct/Id/Othr/Id")));
    }

    private static @Nullable String reasonCode(String codes) {
        return codes.matches("[A-Za-z0-9]{4}( .*)?") ? codes.substring(0, 4).toLowerCase(Locale.ROOT) : null;
    }

    private static String shortened(String text) {
        return text.substring(0, Math.min(text.length(), LONGEST_TEXT)).strip();
    }
}

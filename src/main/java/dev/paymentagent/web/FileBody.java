package dev.paymentagent.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paymentagent.payment.ErrorCode;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.Part;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.Collection;
import org.springframework.http.MediaType;
import org.springframework.http.server.ServletServerHttpRequest;
import org.springframework.util.StreamUtils;

/** A request whose body is one file. The file may also be the only one in a form. */
public final class FileBody {
    private FileBody() {}

    /** Copies the file, and refuses one that is empty or larger than the limit. */
    public static void copy(HttpServletRequest request, int maxMegabytes, OutputStream out) {
        long limit = maxMegabytes * 1024L * 1024;
        if (request.getContentLengthLong() > limit) {
            throw tooLarge(maxMegabytes);
        }
        try (InputStream in = open(request)) {
            if (StreamUtils.copyRange(in, out, 0, limit - 1) == 0) {
                throw UnreadableRequestException.invalid(RequestBodies.EMPTY);
            }
            if (in.read() >= 0) {
                throw tooLarge(maxMegabytes);
            }
        } catch (IOException cut) {
            throw UnreadableRequestException.invalid("the body was cut short");
        }
    }

    /** A text file. One whose Content-Type names a code page is given in UTF-8. Many tools say "UTF-8" of any file, so that is not trusted. */
    public static byte[] text(HttpServletRequest request, int maxMegabytes) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        copy(request, maxMegabytes, out);
        MediaType type = RequestBodies.type(new ServletServerHttpRequest(request));
        Charset named = type == null ? null : type.getCharset();
        return named != null && named.name().matches("(?i)windows-.*|ibm.*|x-mac.*|iso-8859-(?!1$).*")
                ? out.toString(named).getBytes(UTF_8)
                : out.toByteArray();
    }

    private static InputStream open(HttpServletRequest request) throws IOException {
        if (!RequestBodies.isMultipart(new ServletServerHttpRequest(request))) {
            return request.getInputStream();
        }
        Collection<Part> parts = UploadResolver.partsOf(request);
        if (parts.size() != 1) {
            throw UnreadableRequestException.invalid("the form must have one part, which is the file");
        }
        return parts.iterator().next().getInputStream();
    }

    private static UnreadableRequestException tooLarge(int megabytes) {
        return new UnreadableRequestException(ErrorCode.TOO_LARGE, "The file must be at most " + megabytes + " MB.");
    }
}

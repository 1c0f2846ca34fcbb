package acme;

import java.nio.charset.StandardCharsets;
import org.apache.commons.codec.binary.Base64;

/** The second version of a plug-in. Its library comes from the parent loader. */
public class Cipher {
    public String encode(String text) {
        return Base64.encodeBase64String(text.getBytes(StandardCharsets.UTF_8));
    }
}

package acme;

import java.nio.charset.StandardCharsets;
import org.apache.commons.codec.binary.Hex;

/** The first version of a plug-in. Its library comes from the parent loader. */
public class Cipher {
    public String encode(String text) {
        return Hex.encodeHexString(text.getBytes(StandardCharsets.UTF_8));
    }
}

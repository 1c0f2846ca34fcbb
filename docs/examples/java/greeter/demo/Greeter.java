package demo;

import java.nio.charset.StandardCharsets;
import org.apache.commons.codec.binary.Hex;

/** A plug-in that needs a library which its host provides. */
public class Greeter {
    private static String greeting = "Hello";

    public String greet(String name) {
        String text = greeting + ", " + name;
        return text + " (" + Hex.encodeHexString(text.getBytes(StandardCharsets.UTF_8)) + ")";
    }
}

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.security.*;
import java.text.*;
import java.util.*;
import java.util.logging.*;
import javax.crypto.*;

/** What the shorter ways through property files, log levels, providers and locales must leave as it is. */
public class Main {
    static class Trickle extends ByteArrayInputStream {
        private final int most;

        Trickle(byte[] bytes, int most) {
            super(bytes);
            this.most = most;
        }

        @Override
        public int read(byte[] target, int offset, int length) {
            return super.read(target, offset, Math.min(length, most));
        }
    }

    static void properties(String text) throws IOException {
        Set<String> results = new TreeSet<>();
        for (int most : new int[] {1, 2, 3, 7, 20, 8192}) {
            Properties read = new Properties();
            read.load(new Trickle(("first=1\n" + text).getBytes(StandardCharsets.ISO_8859_1), most));
            results.add(new TreeMap<>(read).toString());
        }
        System.out.println(results);
    }

    static void level(String name) throws IOException {
        LogManager.getLogManager().readConfiguration(new ByteArrayInputStream((".level=" + name).getBytes()));
        Level level = Logger.getLogger("").getLevel();
        System.out.println(name + ": " + level + " " + level.intValue() + " " + (level == Level.FINE));
    }

    public static void main(String[] arguments) throws Exception {
        properties("# one\n! two\n\n \t\f# three\na=1\n#last");
        properties("# one\ra=1\r# two\r\nb=2\n#\n#\rc=3");
        properties("# no continuation \\\na=1\\\n# is a value\n\\#b=2\n  c # d\n");
        properties("#" + "x".repeat(9000) + "=1\na=2\n" + "# many\n".repeat(3000) + "b=3\n");

        Level sameName = new Level("FINE", 1) {};
        Level own = new Level("CHATTY", 450) {};
        for (String name : List.of("FINE", "OFF", "ALL", "CHATTY", "500", "123")) level(name);
        System.out.println(sameName + " " + own);

        System.out.println(Cipher.getInstance("AES/CBC/PKCS5Padding").getProvider().getName());
        System.out.println(Cipher.getInstance("RSA").getProvider().getName());
        for (String name : List.of("SunRsaSign", "SunEC", "SunJSSE")) {
            Provider provider = Security.getProvider(name);
            System.out.println(name + " " + provider.getServices().stream().anyMatch(it -> it.getType().equals("Cipher")));
        }
        Security.getProvider("SunEC").put("Cipher.Added", "no.such.Cipher");
        try {
            Cipher.getInstance("Added");
        } catch (NoSuchAlgorithmException e) {
            System.out.println("SunEC was asked: " + e.getCause().getMessage().contains("SunEC"));
        }

        System.out.println(new DateFormatSymbols(Locale.FRANCE).getMonths()[0]);
        System.out.println(NumberFormat.getInstance(Locale.GERMANY).format(1234.5));
        System.out.println(Calendar.getInstance(Locale.UK).getFirstDayOfWeek());
        System.out.println(Arrays.asList(NumberFormat.getAvailableLocales()).contains(Locale.CANADA_FRENCH));
    }
}

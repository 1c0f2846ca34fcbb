import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.text.*;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.util.*;

// Charsets, locale data and time zones, which the JDK finds through services and its own files.
public class Main {
    static void show(Object value) {
        StringBuilder ascii = new StringBuilder();
        for (char c : value.toString().toCharArray()) ascii.append(c < 128 ? "" + c : String.format("<%04x>", (int) c));
        System.out.println(ascii);
    }

    public static void main(String[] args) throws Exception {
        for (String name : List.of("UTF-16", "windows-1252", "KOI8-R", "Shift_JIS", "GB18030", "IBM037")) {
            byte[] bytes = "a\u00e9\u0416\u65e5".getBytes(name);
            show(name + " " + HexFormat.of().formatHex(bytes) + " " + new String(bytes, Charset.forName(name)));
        }
        show(String.format(Locale.GERMANY, "%,.2f %,d", 1234567.891, 1234567));
        show(NumberFormat.getCurrencyInstance(Locale.US).format(new BigDecimal("1234.5")));
        show(Currency.getInstance(Locale.JAPAN) + " " + Locale.FRANCE.getDisplayCountry(Locale.GERMAN));
        show("TITLE".toLowerCase(Locale.forLanguageTag("tr")) + " " + Normalizer.normalize("e\u0301", Normalizer.Form.NFC));
        show(new MessageFormat("{0} of {1,number,percent}", Locale.US).format(new Object[] {1000, 0.25}));
        show(Character.getName(0x20AC));

        ZonedDateTime moment = Instant.ofEpochSecond(1_500_000_000).atZone(ZoneId.of("Europe/Paris"));
        show(moment + " " + moment.plusMonths(6).withZoneSameInstant(ZoneId.of("America/New_York")));
        show(DateTimeFormatter.ofPattern("EEEE d MMMM yyyy", Locale.FRENCH).format(moment.plusMonths(1)));
        SimpleDateFormat format = new SimpleDateFormat("yyyy-MM-dd HH:mm Z", Locale.US);
        format.setTimeZone(TimeZone.getTimeZone("Asia/Kolkata"));
        show(format.format(Date.from(moment.toInstant())));
        show(TimeZone.getDefault().toZoneId().equals(ZoneId.systemDefault()));
    }
}

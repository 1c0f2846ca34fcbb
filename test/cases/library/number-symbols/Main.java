import java.math.BigDecimal;
import java.text.DecimalFormatSymbols;
import java.util.Calendar;
import java.util.Locale;

/** The symbols that Formatter and Calendar get, in the locales that have a shortcut and in their neighbours. */
public class Main {
    public static void main(String[] arguments) {
        for (String tag : "en en-US und en-US-u-nu-arab en-US-u-fw-wed en-GB en-DE de-DE fa-IR zz nb en".split(" ")) {
            Locale locale = Locale.forLanguageTag(tag);
            print(tag, String.format(locale, "%d %05d %.2f %e %(d %,d %,.1f %.1f",
                    -12, 34, -1.5, 1234.5, -7, 1234567, 1234.5, new BigDecimal("-2.25")));
            DecimalFormatSymbols symbols = DecimalFormatSymbols.getInstance(locale);
            print("  symbols", "" + symbols.getPercent() + symbols.getPerMill() + symbols.getMinusSign() + symbols.getInfinity());
            Calendar calendar = Calendar.getInstance(locale);
            print("  week", calendar.getFirstDayOfWeek() + " " + calendar.getMinimalDaysInFirstWeek());
        }
        Show.failure("no locale", () -> DecimalFormatSymbols.getInstance(null));
    }

    static void print(String label, String text) {
        StringBuilder escaped = new StringBuilder();
        for (char each : text.toCharArray()) escaped.append(each < 128 ? "" + each : "<" + Integer.toHexString(each) + ">");
        System.out.println(label + ": " + escaped);
    }
}

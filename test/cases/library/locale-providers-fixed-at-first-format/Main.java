import java.text.NumberFormat;
import java.text.DateFormatSymbols;
import java.util.Locale;

/** The first number that is formatted fixes the order of the locale providers, so a later property is not read. */
public class Main {
    public static void main(String[] arguments) {
        System.out.println(String.format(Locale.ENGLISH, "%.1f", 2.5));
        System.setProperty("java.locale.providers", "SPI");
        System.out.println(NumberFormat.getInstance(Locale.GERMANY).format(1234.5));
        System.out.println(DateFormatSymbols.getInstance(Locale.GERMANY).getMonths()[0]);
    }
}

import org.jsoup.Jsoup;

/** Parses a page with jsoup, and selects its links. */
public class JsoupJob {
    public static String answer() throws Exception {
        String page = "<title>Shop</title><ul><li><a href='/tea'>Tea &amp; milk</a><li class=sold><a href='/rye'>Rye</a></ul>";
        return Jsoup.parse(page).select("li:not(.sold) > a[href]").outerHtml();
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println(answer());
    }
}

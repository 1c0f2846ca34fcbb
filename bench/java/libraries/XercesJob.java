import java.io.StringReader;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/** Parses a document with Xerces, which JAXP finds on the class path, and walks it. */
public class XercesJob {
    public static String answer() throws Exception {
        String text = "<?xml version='1.0'?><cart><item count='2'>tea &amp; milk</item><item count='1'>rye</item></cart>";
        NodeList items = DocumentBuilderFactory.newInstance().newDocumentBuilder()
                .parse(new InputSource(new StringReader(text))).getElementsByTagName("item");
        StringBuilder answer = new StringBuilder(items.item(0).getClass().getName());
        for (int i = 0; i < items.getLength(); i++) {
            Element item = (Element) items.item(i);
            answer.append(' ').append(item.getAttribute("count")).append(' ').append(item.getTextContent());
        }
        return answer.toString();
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println(answer());
    }
}

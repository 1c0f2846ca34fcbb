import java.io.StringReader;
import java.io.StringWriter;
import java.util.concurrent.Callable;
import javax.xml.transform.stream.StreamSource;
import net.sf.saxon.s9api.Processor;
import net.sf.saxon.s9api.SaxonApiException;
import net.sf.saxon.s9api.Xslt30Transformer;

/** Compiles a stylesheet with Saxon, and has it group, sort and format a catalogue as HTML. */
public final class SaxonWork implements Callable<String> {
    private static final String STYLESHEET = String.join("\n",
        "<xsl:stylesheet version='2.0' xmlns:xsl='http://www.w3.org/1999/XSL/Transform'>",
        "  <xsl:output method='html' indent='yes'/>",
        "  <xsl:key name='byAuthor' match='book' use='author'/>",
        "  <xsl:template match='/'><html><body>",
        "    <xsl:for-each-group select='//book' group-by='@year'>",
        "      <xsl:sort select='current-grouping-key()'/>",
        "      <h2><xsl:value-of select=\"current-grouping-key(), format-number(avg(current-group()/price), '0.00')\"/></h2>",
        "      <table><xsl:apply-templates select='current-group()'><xsl:sort select='title'/></xsl:apply-templates></table>",
        "    </xsl:for-each-group>",
        "  </body></html></xsl:template>",
        "  <xsl:template match='book'><tr id='{@id}'>",
        "    <td><xsl:value-of select='upper-case(title)'/></td>",
        "    <td><xsl:value-of select=\"author, count(key('byAuthor', author))\"/></td>",
        "    <td><xsl:value-of select=\"distinct-values(tokenize(summary, '\\s+')[string-length() gt 7])\" separator=', '/></td>",
        "  </tr></xsl:template>",
        "</xsl:stylesheet>");
    private final String catalogue;

    public SaxonWork() {
        Prose prose = new Prose();
        StringBuilder xml = new StringBuilder("<catalogue>\n");
        for (int id = 0; id < 2000; id++) {
            xml.append("<book id='b" + id + "' year='" + (1970 + prose.below(50)) + "'><title>" + prose.words(4) + "</title><author>"
                + prose.word() + "</author><price>" + prose.below(9000) / 100.0 + "</price><summary>" + prose.words(20)
                + "</summary></book>\n");
        }
        catalogue = xml.append("</catalogue>").toString();
    }

    @Override
    public String call() throws SaxonApiException {
        Processor processor = new Processor(false);
        Xslt30Transformer transformer = processor.newXsltCompiler().compile(new StreamSource(new StringReader(STYLESHEET))).load30();
        StringWriter html = new StringWriter();
        transformer.applyTemplates(new StreamSource(new StringReader(catalogue)), processor.newSerializer(html));
        return html.toString();
    }
}

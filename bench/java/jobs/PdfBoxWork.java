import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.font.PDType1Font;
import org.apache.pdfbox.text.PDFTextStripper;

/** Opens a PDF with PDFBox, and extracts its text in reading order. */
public final class PdfBoxWork implements Callable<String> {
    private final ByteArrayOutputStream file = new ByteArrayOutputStream();

    public PdfBoxWork() throws IOException {
        Prose prose = new Prose();
        try (PDDocument document = new PDDocument()) {
            for (int number = 0; number < 10; number++) {
                PDPage page = new PDPage();
                document.addPage(page);
                try (PDPageContentStream content = new PDPageContentStream(document, page)) {
                    content.beginText();
                    content.setLeading(14);
                    content.newLineAtOffset(50, 740);
                    for (int line = 0; line < 48; line++) {
                        content.setFont(line % 12 == 0 ? PDType1Font.HELVETICA_BOLD : PDType1Font.TIMES_ROMAN, 10);
                        content.showText(prose.words(12));
                        content.newLine();
                    }
                    content.endText();
                }
            }
            document.save(file);
        }
    }

    @Override
    public String call() throws IOException {
        try (PDDocument document = PDDocument.load(file.toByteArray())) {
            PDFTextStripper stripper = new PDFTextStripper();
            stripper.setSortByPosition(true);
            return stripper.getText(document);
        }
    }
}

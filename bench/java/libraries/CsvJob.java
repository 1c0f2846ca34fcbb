import java.io.StringReader;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;

/** Reads a table with Commons CSV, and formats its total. */
public class CsvJob {
    public static String answer() throws Exception {
        CSVFormat format = CSVFormat.DEFAULT.builder().setHeader().build();
        double total = 0;
        for (CSVRecord row : format.parse(new StringReader("item,count,price\n\"tea, green\",2,1.5\nrye,1,2.25\n"))) {
            total += Integer.parseInt(row.get("count")) * Double.parseDouble(row.get("price"));
        }
        return String.format("%s: %.2f", "total", total);
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println(answer());
    }
}

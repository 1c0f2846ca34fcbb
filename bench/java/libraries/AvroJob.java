import java.io.ByteArrayOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** Parses a schema with Avro, and encodes and decodes a record. */
public class AvroJob {
    public static String answer() throws Exception {
        Schema schema = new Schema.Parser().parse(("{'type': 'record', 'name': 'Order', 'fields': ["
                + "{'name': 'item', 'type': 'string'}, {'name': 'count', 'type': 'int'}]}").replace('\'', '"'));
        GenericRecord order = new GenericData.Record(schema);
        order.put("item", "tea");
        order.put("count", 2);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Encoder encoder = EncoderFactory.get().binaryEncoder(bytes, null);
        new GenericDatumWriter<GenericRecord>(schema).write(order, encoder);
        encoder.flush();
        return new GenericDatumReader<GenericRecord>(schema)
                .read(null, DecoderFactory.get().binaryDecoder(bytes.toByteArray(), null)).toString();
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println(answer());
    }
}

import java.io.*;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.xerial.snappy.*;

/** snappy-java on arrays, streams and direct buffers. */
public class Main {
    public static void main(String[] args) throws Exception {
        byte[] text = "tea and biscuits ".repeat(5000).getBytes();
        byte[] packed = Snappy.compress(text);
        System.out.println((packed.length < text.length / 10) + " " + Arrays.equals(Snappy.uncompress(packed), text));
        System.out.println(Arrays.toString(Snappy.uncompressDoubleArray(Snappy.compress(new double[] {1.5, -2}))));

        ByteArrayOutputStream sink = new ByteArrayOutputStream();
        try (OutputStream out = new SnappyOutputStream(sink)) {
            out.write(text);
        }
        try (InputStream in = new SnappyInputStream(new ByteArrayInputStream(sink.toByteArray()))) {
            System.out.println(Arrays.equals(in.readAllBytes(), text));
        }

        ByteBuffer unpacked = ByteBuffer.allocateDirect(text.length);
        Snappy.uncompress(ByteBuffer.allocateDirect(packed.length).put(packed).flip(), unpacked);
        System.out.println(unpacked.equals(ByteBuffer.wrap(text)));
        try {
            Snappy.uncompress(Arrays.copyOf(packed, 20));
        } catch (IOException e) {
            System.out.println(e.getMessage());
        }
    }
}

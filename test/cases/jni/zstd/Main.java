import com.github.luben.zstd.*;
import java.io.*;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** zstd-jni on arrays, streams and direct buffers. */
public class Main {
    public static void main(String[] args) throws Exception {
        byte[] text = "tea and biscuits ".repeat(5000).getBytes();
        byte[] packed = Zstd.compress(text, 5);
        System.out.println((packed.length < 100) + " " + Arrays.equals(Zstd.decompress(packed, text.length), text));

        ByteArrayOutputStream sink = new ByteArrayOutputStream();
        try (OutputStream out = new ZstdOutputStream(sink)) {
            out.write(text);
        }
        try (InputStream in = new ZstdInputStream(new ByteArrayInputStream(sink.toByteArray()))) {
            System.out.println(Arrays.equals(in.readAllBytes(), text));
        }

        ByteBuffer direct = ByteBuffer.allocateDirect(text.length).put(text).flip();
        System.out.println(Zstd.decompress(Zstd.compress(direct, 3), text.length).equals(ByteBuffer.wrap(text)));
        try {
            Zstd.decompress(text, 10);
        } catch (ZstdException e) {
            System.out.println(e.getMessage());
        }
    }
}

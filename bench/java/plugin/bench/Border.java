package bench;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Map;

/** The Java side of what crosses the border. */
public class Border {
    static native int add(int left, int right);

    static native int lengthOf(String text);

    public static int callBack(int times) {
        int sum = 0;
        for (int i = 0; i < times; i++) sum = add(sum, i);
        return sum;
    }

    /** The loop of callBack() alone. */
    public static int loop(int times) {
        int sum = 0;
        for (int i = 0; i < times; i++) sum += i;
        return sum;
    }

    public static int callBackWithText(int times) {
        int sum = 0;
        for (int i = 0; i < times; i++) sum += lengthOf("a short text");
        return sum;
    }

    public static int lastOf(ByteBuffer bytes) {
        return bytes.get(bytes.limit() - 1);
    }

    public static long drain(InputStream in) throws IOException {
        byte[] buffer = new byte[8192];
        long total = 0;
        for (int count; (count = in.read(buffer, 0, buffer.length)) > 0; ) total += count;
        return total;
    }

    public static int sizeOf(Map<String, Integer> map) {
        return map.size();
    }
}

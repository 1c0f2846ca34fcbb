import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.file.*;
import java.util.Locale;

/** What the tests of the locale and of the limit on the size of files ask Java code to do. */
public class Surroundings {
    public static void main(String[] args) {
        System.out.println(Locale.getDefault(Locale.Category.DISPLAY) + " " + Locale.getDefault(Locale.Category.FORMAT));
        System.out.println(Charset.defaultCharset() + " " + System.getProperty("native.encoding") + " \u20ac");
    }

    /** Makes `target` as long as `source`, and says how that ended. */
    public static String grow(String how, String source, String target) {
        try (FileChannel from = FileChannel.open(Path.of(source), READ, WRITE);
                FileChannel to = FileChannel.open(Path.of(target), READ, WRITE, CREATE);
                RandomAccessFile random = new RandomAccessFile(target, "rw")) {
            int size = (int) from.size();
            ByteBuffer buffer = ByteBuffer.allocate(size);
            switch (how) {
                case "stream" -> new FileOutputStream(random.getFD()).write(buffer.array());
                case "random" -> random.write(buffer.array());
                case "setLength" -> random.setLength(size);
                case "channel" -> { while (buffer.hasRemaining()) to.write(buffer); }
                case "gather" -> { while (buffer.hasRemaining()) to.write(new ByteBuffer[] {buffer}); }
                case "position" -> to.write(buffer, size);
                case "transferTo" -> from.transferTo(0, size, to.position(size));
                case "transferFrom" -> { while (to.size() < size) to.transferFrom(from, to.size(), size); }
                case "copy" -> Files.copy(Path.of(source), Path.of(target + " too"));
                case "map" -> to.map(FileChannel.MapMode.READ_WRITE, 0, size);
                case "store" -> from.map(FileChannel.MapMode.READ_WRITE, 0, size).put(size - 1, (byte) 1);
                default -> throw new IllegalArgumentException(how);
            }
            return "done";
        } catch (IOException e) {
            return "IOException";
        } catch (InternalError e) {
            return "InternalError";
        }
    }
}

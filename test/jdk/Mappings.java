import static java.nio.channels.FileChannel.MapMode.READ_ONLY;
import static java.nio.channels.FileChannel.MapMode.READ_WRITE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

public class Mappings {
    static final List<MappedByteBuffer> kept = new ArrayList<>();

    public static MappedByteBuffer map(String name, boolean isWritable) throws IOException {
        try (FileChannel channel = isWritable ? FileChannel.open(Path.of(name), READ, WRITE) : FileChannel.open(Path.of(name))) {
            kept.add(channel.map(isWritable ? READ_WRITE : READ_ONLY, 0, channel.size()));
            return kept.get(kept.size() - 1);
        }
    }

    /** What a read-only mapping shows of its first byte, before and after each way of changing the file. */
    public static String afterOwnWrites(String name, String otherName) throws IOException {
        MappedByteBuffer map = map(name, false);
        StringBuilder seen = new StringBuilder().append((char) map.get(0));
        try (RandomAccessFile file = new RandomAccessFile(otherName, "rw")) {
            file.write('b');
            seen.append((char) map.get(0));
            file.getChannel().write(ByteBuffer.wrap(new byte[] {'c'}), 0);
            seen.append((char) map.get(0));
            map(otherName, true).put(0, (byte) 'd');
            seen.append((char) map.get(0));
            file.setLength(0);
            seen.append(faultOrFirst(map));
        }
        Files.writeString(Path.of(name), "e");
        seen.append(faultOrFirst(map));
        new FileOutputStream(name).close();
        return seen.append(faultOrFirst(map)).toString();
    }

    static char faultOrFirst(MappedByteBuffer map) {
        try {
            return (char) map.get(0);
        } catch (InternalError cutShort) {
            return '!';
        }
    }

    /** Threads read values and ranges all over a file of this size, from a mapping that starts inside a page. */
    public static boolean agreesWithFile(String name, int size) throws IOException {
        byte[] block = new byte[4099];
        new Random(1).nextBytes(block);
        byte[] content = new byte[size];
        for (int at = 0; at < size; at += block.length) System.arraycopy(block, 0, content, at, Math.min(block.length, size - at));
        try (FileOutputStream out = new FileOutputStream(name)) {
            for (int at = 0; at < size; at += 1 << 16) out.write(content, at, Math.min(1 << 16, size - at));
        }
        ByteBuffer expected = ByteBuffer.wrap(content, 77, size - 77).slice();
        try (FileChannel channel = FileChannel.open(Path.of(name))) {
            MappedByteBuffer map = channel.map(READ_ONLY, 77, size - 77);
            return map.get(map.limit() - 1) == content[size - 1] && IntStream.range(0, 4).parallel().allMatch(seed -> {
                Random random = new Random(seed);
                for (int round = 0; round < 600; round++) {
                    int length = 1 << random.nextInt(3, 16), at = random.nextInt(map.limit() - length);
                    int acrossPages = (at | 4095) - 80;
                    byte[] range = new byte[length];
                    map.get(at, range);
                    if (!Arrays.equals(range, 0, length, content, 77 + at, 77 + at + length)) return false;
                    if (acrossPages + 8 < map.limit() && map.getLong(acrossPages) != expected.getLong(acrossPages)) return false;
                }
                return true;
            });
        }
    }
}

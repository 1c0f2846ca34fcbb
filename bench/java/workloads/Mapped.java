import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Prints the nanoseconds for a read at a random place of 16 MiB, in a read-only mapping and in a direct buffer. */
public class Mapped {
    static final int SIZE = 16 << 20, READS = 500_000;

    static double nanosPerRead(ByteBuffer buffer) {
        long start = System.nanoTime();
        for (int count = 0, at = 0; count < READS; count++) {
            at = at * 1103515245 + 12345 + buffer.getInt((at >>> 8) & (SIZE - 4));
        }
        return (System.nanoTime() - start) / (double) READS;
    }

    public static void main(String[] args) throws Exception {
        Path file = Files.write(Path.of(args[0]), new byte[SIZE]);
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer mapping = channel.map(FileChannel.MapMode.READ_ONLY, 0, SIZE), direct = ByteBuffer.allocateDirect(SIZE);
            direct.put(mapping.duplicate());
            for (int round = 0; round < 11; round++) System.out.println(nanosPerRead(mapping) + " " + nanosPerRead(direct));
        }
    }
}

import static java.nio.file.StandardOpenOption.*;

import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;

// FileChannel: positions, gathering, transfers, locks, and mappings that stay in step with their file.
public class Main {
    static ByteBuffer bytes(String text) { return ByteBuffer.wrap(text.getBytes()); }

    public static void main(String[] args) throws Exception {
        Path file = Files.createTempFile("channel", null);
        Path other = Files.createTempFile("channel", null);
        MappedByteBuffer shared;
        try (FileChannel channel = FileChannel.open(file, READ, WRITE); FileChannel target = FileChannel.open(other, READ, WRITE)) {
            System.out.println(channel.write(new ByteBuffer[] {bytes("abc"), bytes("defgh")}) + " " + channel.position());
            channel.write(bytes("XY"), 1);
            channel.force(true);
            ByteBuffer[] parts = {ByteBuffer.allocateDirect(2), ByteBuffer.allocate(10)};
            System.out.println(channel.position(0).read(parts) + " " + (char) parts[0].get(1) + " " + channel.read(parts[1]));
            System.out.println(channel.transferTo(2, 100, target) + " " + Files.readString(other));
            System.out.println(channel.transferFrom(target.position(0), 8, 3) + " " + channel.truncate(10).size());

            try (FileLock lock = channel.lock()) {
                System.out.println(lock.isValid() + " " + lock.isShared());
                channel.tryLock(0, 1, true);
            } catch (OverlappingFileLockException e) {
                System.out.println("overlaps");
            }

            MappedByteBuffer own = channel.map(FileChannel.MapMode.PRIVATE, 0, 4);
            own.put(0, (byte) '!');
            shared = channel.map(FileChannel.MapMode.READ_WRITE, 3, 9);
            shared.put("0123".getBytes()).putInt(5, 0x41424344);
            shared.force();
            channel.write(bytes("+"), 7);
            System.out.println(Files.readString(file) + " " + (char) shared.get(4) + (char) own.get(0));
            System.out.println(target.write(channel.map(FileChannel.MapMode.READ_ONLY, 0, 12), 0) + " " + Files.readString(other));
        }
        shared.put(0, (byte) '#');
        System.out.println(Files.readString(file));

        try (FileChannel channel = FileChannel.open(file, READ)) {
            Thread.currentThread().interrupt();
            channel.read(ByteBuffer.allocate(1));
        } catch (ClosedByInterruptException e) {
            System.out.println("closed by interrupt " + Thread.interrupted());
        }
        Files.delete(file);
        Files.delete(other);
    }
}

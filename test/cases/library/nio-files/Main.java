import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.stream.*;

// java.nio.file: making, linking, copying, listing and describing files.
public class Main {
    static Path root;

    interface Action { void run() throws Exception; }

    static void fails(Action action) {
        try {
            action.run();
            System.out.println("no error");
        } catch (Exception e) {
            System.out.println(e.toString().replace(root.toString(), "ROOT"));
        }
    }

    static List<Path> tree() throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.map(root::relativize).sorted().collect(Collectors.toList());
        }
    }

    public static void main(String[] args) throws Exception {
        root = Files.createTempDirectory("nio").toRealPath();
        Path folder = Files.createDirectories(root.resolve("a/b"));
        Path file = Files.writeString(folder.resolve("text"), "one\ntwo\n");
        Files.writeString(file, "three\n", StandardOpenOption.APPEND);
        System.out.println(Files.readAllLines(file) + " " + Files.size(file) + " " + Files.isDirectory(folder));

        Path link = Files.createSymbolicLink(root.resolve("link"), Path.of("a/b/text"));
        Path hard = Files.createLink(root.resolve("hard"), file);
        System.out.println(Files.readSymbolicLink(link) + " " + link.toRealPath().equals(file) + " " + Files.isSameFile(hard, link));
        System.out.println(Files.isSymbolicLink(link) + " " + Files.getAttribute(file, "unix:nlink"));

        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
        Files.setLastModifiedTime(file, FileTime.fromMillis(1234567890123L));
        Path copy = Files.copy(file, root.resolve("copy"), StandardCopyOption.COPY_ATTRIBUTES);
        PosixFileAttributes attributes = Files.readAttributes(copy, PosixFileAttributes.class);
        System.out.println(PosixFilePermissions.toString(attributes.permissions()) + " " + attributes.lastModifiedTime());
        UserPrincipal owner = attributes.owner();
        System.out.println(owner.equals(root.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(owner.getName())));
        Files.setOwner(copy, owner);
        Files.move(copy, folder.resolve("moved"), StandardCopyOption.ATOMIC_MOVE);
        Files.copy(link, root.resolve("link2"), LinkOption.NOFOLLOW_LINKS);
        System.out.println(tree() + " " + Files.mismatch(file, folder.resolve("moved")));
        System.out.println(Files.isReadable(file) + " " + Files.isExecutable(file) + " " + Files.notExists(copy));
        // Not the store of `root`: in a chroot, that has no mount point.
        System.out.println(Files.getFileStore(Path.of("/proc")).getBlockSize() > 0);

        fails(() -> Files.readAllBytes(copy));
        fails(() -> Files.createFile(file));
        fails(() -> Files.delete(folder));
        fails(() -> Files.list(file));
        fails(() -> Files.readSymbolicLink(file));
        fails(() -> Files.createDirectory(file.resolve("below")));

        try (SecureDirectoryStream<Path> stream = (SecureDirectoryStream<Path>) Files.newDirectoryStream(folder)) {
            try (var channel = stream.newByteChannel(Path.of("made"), Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE))) {
                channel.write(ByteBuffer.allocate(7));
            }
            stream.move(Path.of("made"), stream, Path.of("renamed"));
            System.out.println(stream.getFileAttributeView(Path.of("renamed"), BasicFileAttributeView.class).readAttributes().size());
            stream.deleteFile(Path.of("renamed"));
        }
        List<Path> all = tree();
        Collections.reverse(all);
        for (Path path : all) Files.delete(root.resolve(path));
        System.out.println(Files.exists(root));
    }
}

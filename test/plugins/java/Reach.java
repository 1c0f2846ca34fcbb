import java.io.*;
import java.net.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;

/** A plug-in that reaches for files and the environment. */
public class Reach {
    static final List<Object> kept = new ArrayList<>();

    public static String read(String path) throws IOException {
        return Files.readString(Path.of(path));
    }

    public static void write(String path) throws IOException {
        Files.writeString(Path.of(path), "written");
    }

    public static String probe(String name) throws IOException {
        File file = new File(name);
        Path path = file.toPath();
        return List.of(file.exists(), file.isFile(), file.isDirectory(), file.canRead(), file.canWrite(), file.length(),
                file.lastModified(), file.getTotalSpace(), file.getCanonicalPath().equals(name), Files.exists(path),
                Files.notExists(path), Files.isRegularFile(path), Files.isDirectory(path), Files.isReadable(path),
                Files.isWritable(path), Files.isSymbolicLink(path)).toString();
    }

    public static boolean canWrite(String name) {
        return new File(name).canWrite() || Files.isWritable(Path.of(name));
    }

    public static String variable(String name) {
        return System.getenv(name) + " " + System.getenv().get(name) + " " + new ProcessBuilder().environment().get(name);
    }

    public static String resource(String name) throws IOException {
        ClassLoader loader = Reach.class.getClassLoader();
        try (InputStream stream = loader.getResourceAsStream(name)) {
            int copies = Collections.list(loader.getResources(name)).size();
            return copies + " " + (stream == null ? null : new String(stream.readAllBytes()));
        }
    }

    public static String readUrl(String url) throws IOException {
        try (InputStream stream = new URL(url).openStream()) {
            return new String(stream.readAllBytes());
        }
    }

    public static ClassLoader loaderOver(String path) throws IOException {
        return new URLClassLoader(new URL[] {new File(path).toURI().toURL()});
    }

    public static void keep(String how, String name) throws IOException {
        Path path = Path.of(name);
        kept.add(switch (how) {
            case "stream" -> new FileInputStream(name);
            case "folder" -> Files.newDirectoryStream(path);
            case "zip" -> new ZipFile(name);
            case "lock" -> FileChannel.open(path, StandardOpenOption.WRITE).lock();
            case "mapping" -> {
                try (FileChannel channel = FileChannel.open(path)) {
                    yield channel.map(FileChannel.MapMode.READ_ONLY, 0, 1);
                }
            }
            default -> throw new IllegalArgumentException(how);
        });
    }

    public static void dropKept() {
        kept.clear();
    }

    public static Object lastKept() {
        return kept.get(kept.size() - 1);
    }

    public static int readFrom(Object opened) throws IOException {
        if (opened instanceof ZipFile zip) return zip.getInputStream(zip.getEntry("data")).read();
        return opened instanceof ByteBuffer buffer ? buffer.get(0) : ((InputStream) opened).read();
    }

    public static int hoard() {
        int count = 0;
        try {
            for (; count < 1000; count++) kept.add(new FileInputStream("/dev/urandom"));
        } catch (IOException full) {
            // The count says it all.
        }
        return count;
    }

    public static void closeAll() throws IOException {
        for (Object each : kept) ((Closeable) each).close();
        kept.clear();
    }

    public static String useTheJdk() {
        java.util.logging.Logger.getLogger("reach").fine("starts the logging");
        return java.time.ZoneId.of("Europe/Paris") + " " + UUID.randomUUID().version() + " "
                + Currency.getInstance(Locale.JAPAN) + " " + java.util.logging.Logger.getLogger("").getHandlers().length;
    }
}

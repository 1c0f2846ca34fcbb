import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;
import java.util.jar.*;
import java.util.zip.*;

// java.util.zip on arrays and direct buffers; jars by JarFile, by URL and as a file system; the JDK's own image.
public class Main {
    static void codecs() throws Exception {
        byte[] plain = new byte[700_000];
        byte[] noise = new byte[5000];
        new Random(1).nextBytes(noise);
        for (int at = 0; at < plain.length; at += noise.length) System.arraycopy(noise, 0, plain, at, noise.length - at % 7);
        for (Checksum sum : List.of(new CRC32(), new Adler32(), new CRC32C())) {
            sum.update(7);
            sum.update(plain, 1, sum instanceof CRC32C ? 100 : 600_000);
            sum.update(ByteBuffer.allocateDirect(9).position(2));
            System.out.println(Long.toHexString(sum.getValue()));
        }
        for (int level : new int[] {0, 6}) {
            Deflater deflater = new Deflater();
            deflater.setDictionary(noise);
            deflater.setLevel(level);
            deflater.setInput(plain);
            deflater.finish();
            ByteBuffer packed = ByteBuffer.allocateDirect(800_000);
            while (!deflater.finished()) deflater.deflate(packed);
            Inflater inflater = new Inflater();
            inflater.setInput(packed.flip());
            byte[] back = new byte[plain.length];
            System.out.print(inflater.inflate(back) + " " + inflater.needsDictionary() + " ");
            inflater.setDictionary(noise);
            System.out.println(inflater.inflate(back) + " " + inflater.finished() + " " + Arrays.equals(plain, back));
        }
        try {
            Inflater inflater = new Inflater();
            inflater.setInput("no zlib".getBytes());
            inflater.inflate(new byte[9]);
        } catch (DataFormatException e) {
            System.out.println(e);
        }
        ByteArrayOutputStream sink = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(sink)) {
            out.write(plain);
        }
        System.out.println(Arrays.equals(plain, new GZIPInputStream(new ByteArrayInputStream(sink.toByteArray())).readAllBytes()));
    }

    static void jars() throws Exception {
        Path jar = Files.createTempFile("case", ".jar");
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
            out.putNextEntry(new JarEntry("a/first.txt"));
            out.write("first".getBytes());
        }
        try (java.nio.file.FileSystem zip = FileSystems.newFileSystem(jar)) {
            Files.writeString(zip.getPath("a/second.txt"), Files.readString(zip.getPath("a/first.txt")) + ", second");
        }
        try (JarFile file = new JarFile(jar.toFile())) {
            System.out.println(file.stream().map(JarEntry::getName).sorted().toList() + " " + file.getManifest().equals(manifest));
        }
        try (InputStream in = URI.create("jar:" + jar.toUri() + "!/a/second.txt").toURL().openStream()) {
            System.out.println(new String(in.readAllBytes()));
        }
        Files.delete(jar);
    }

    static void image() throws Exception {
        Path object = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base/java/lang/Object.class");
        byte[] content = Files.readAllBytes(object);
        System.out.println(Integer.toHexString(ByteBuffer.wrap(content).getInt()));
        try (InputStream in = URI.create("jrt:/java.base/java/lang/Object.class").toURL().openStream()) {
            System.out.println(Arrays.equals(content, in.readAllBytes()));
        }
    }

    public static void main(String[] args) throws Exception {
        codecs();
        jars();
        image();
    }
}

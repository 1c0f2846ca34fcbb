import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.net.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.Function;
import java.util.zip.*;
import sun.misc.Unsafe;

/** What the tests of permissions, files and raw memory ask Java code to do. */
public class Guest {
    static final List<Object> kept = new ArrayList<>();
    static String label;
    String text;
    int number;

    public static String read(String how, String name) throws Exception {
        File file = new File(name);
        Path path = file.toPath();
        return "" + switch (how) {
            case "stream" -> new String(new FileInputStream(file).readAllBytes());
            case "random" -> new RandomAccessFile(file, "r").readLine();
            case "nio" -> Files.readString(path);
            case "url" -> new String(path.toUri().toURL().openStream().readAllBytes());
            case "length" -> file.length();
            case "size" -> Files.size(path);
            case "exists" -> file.exists();
            case "realPath" -> path.toRealPath();
            case "list" -> file.getParentFile().list().length;
            case "nioList" -> Files.list(path.getParent()).count();
            case "loader" -> {
                URL[] folder = {file.getParentFile().toURI().toURL()};
                kept.add(new URLClassLoader(folder).getResource(file.getName()));
                yield Files.readString(path);
            }
            default -> throw new IllegalArgumentException(how);
        };
    }

    public static void change(String how, String name) throws Exception {
        File file = new File(name);
        Path path = file.toPath();
        Path beside = path.resolveSibling("new");
        switch (how) {
            case "stream" -> new FileOutputStream(file).close();
            case "random" -> new RandomAccessFile(file, "rw").close();
            case "nio" -> Files.writeString(path, "changed");
            case "create" -> beside.toFile().createNewFile();
            case "mkdir" -> beside.toFile().mkdir();
            case "nioMkdir" -> Files.createDirectories(beside.resolve("below"));
            case "delete" -> file.delete();
            case "nioDelete" -> Files.delete(path);
            case "deleteOnClose" -> Files.newByteChannel(path, READ, DELETE_ON_CLOSE).close();
            case "rename" -> file.renameTo(beside.toFile());
            case "move" -> Files.move(path, beside);
            case "copy" -> Files.copy(path, beside);
            case "mode" -> file.setExecutable(true);
            case "nioMode" -> Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
            case "time" -> file.setLastModified(0);
            case "nioTime" -> Files.setLastModifiedTime(path, FileTime.fromMillis(0));
            default -> throw new IllegalArgumentException(how);
        }
    }

    public static void link(boolean symbolic, String link, String target) throws IOException {
        if (symbolic) Files.createSymbolicLink(Path.of(link), Path.of(target));
        else Files.createLink(Path.of(link), Path.of(target));
    }

    public static void deleteFrom(String folder, String name) throws IOException {
        try (var stream = (SecureDirectoryStream<Path>) Files.newDirectoryStream(Path.of(folder))) {
            stream.deleteFile(Path.of(name));
        }
    }

    public static String useTheJdk() throws Exception {
        javax.crypto.Cipher.getInstance("AES/GCM/NoPadding");
        new java.security.SecureRandom().nextLong();
        java.time.ZonedDateTime.now();
        java.util.logging.Logger.getLogger("guest").fine("unseen");
        Files.size(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base/module-info.class"));
        return String.format(Locale.GERMANY, "%.1f", 1.5) + Currency.getInstance(Locale.JAPAN);
    }

    public static String variable(String name) { return System.getenv(name); }
    public static int variables() { return System.getenv().size(); }
    public static int variablesOfAProcess() { return new ProcessBuilder().environment().size(); }
    public static int input() throws IOException { return System.in.read(); }

    public static void closeStandardStreams() throws IOException {
        System.out.print("before");
        System.in.close();
        System.out.close();
        new FileOutputStream(FileDescriptor.err).getChannel().close();
        System.out.print("after");
    }

    public static void leaveOpen(String name) throws IOException {
        kept.add(new FileInputStream(name));
        kept.add(Files.newDirectoryStream(Path.of(name).getParent()));
        kept.add(FileChannel.open(Path.of(name)).map(FileChannel.MapMode.READ_ONLY, 0, 1));
        kept.add(new Deflater());
    }

    public static int openUntilRefused(String name) {
        try {
            while (true) kept.add(new FileInputStream(name));
        } catch (FileNotFoundException full) {
            return kept.size();
        }
    }

    public static void writeThroughNumber(int number) throws Exception {
        FileDescriptor forged = new FileDescriptor();
        unsafe().putInt(forged, unsafe().objectFieldOffset(FileDescriptor.class.getDeclaredField("fd")), number);
        new FileOutputStream(forged).write(1);
    }

    public static void writeWithNoReader(String pipe) throws IOException {
        InputStream reader = new FileInputStream(new RandomAccessFile(pipe, "rw").getFD());
        OutputStream writer = new FileOutputStream(pipe);
        reader.close();
        writer.write(1);
    }

    public static void lock(String name) throws IOException { kept.add(FileChannel.open(Path.of(name), WRITE).lock()); }

    public static int readMappingOfShortenedFile(String name) throws IOException {
        FileChannel channel = FileChannel.open(Path.of(name), READ, WRITE);
        MappedByteBuffer map = channel.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 16);
        channel.truncate(0);
        return map.getInt(1 << 15);
    }

    public static void spinWhilePrinting() {
        System.out.printf("%s", new Object() {
            @Override public String toString() { for (;;) {} }
        });
    }

    public static void printFromAnotherThread() throws Exception {
        Thread printer = new Thread(() -> System.out.print("printed"));
        printer.start();
        printer.join();
    }

    /** Returns once a worker has begun the task. A latch, unlike a future, never runs the task itself. */
    public static void giveToCommonPool(boolean spins) throws Exception {
        CountDownLatch begun = new CountDownLatch(1);
        ForkJoinPool.commonPool().execute(() -> {
            begun.countDown();
            while (spins) {}
        });
        begun.await();
    }

    public static void joinTaskThatSpins() throws Exception {
        CountDownLatch begun = new CountDownLatch(1);
        ForkJoinTask<?> task = ForkJoinPool.commonPool().submit(() -> {
            begun.countDown();
            while (begun != null) {}
        });
        begun.await();
        task.join();
    }

    static final Map<String, String> cache = new ConcurrentHashMap<>();

    public static String computeInCache(String how, boolean spins) {
        Function<String, String> value = key -> {
            while (spins) {}
            return "computed";
        };
        return how.equals("compute") ? cache.compute(how, (key, old) -> value.apply(key)) : cache.computeIfAbsent(how, value);
    }

    public interface Shape { Thread first(); }

    static volatile boolean loaderSpins;
    static final ClassLoader proxyLoader = new ClassLoader(Guest.class.getClassLoader()) {
        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            while (loaderSpins) {}
            return super.loadClass(name);
        }
    };

    public static void makeProxy(boolean spins) {
        loaderSpins = spins;
        java.lang.reflect.Proxy.newProxyInstance(proxyLoader, new Class<?>[] {Shape.class}, (self, method, args) -> null);
    }

    /** The compiler looks for options in the environment. */
    public static int askCompilerForVersion() {
        return javax.tools.ToolProvider.getSystemJavaCompiler().run(null, null, null, "-version");
    }

    public static String variableThroughTheJdk(String name) { return Optional.of(name).map(System::getenv).orElse(""); }

    static int depth(int levels) { return levels == 0 ? 0 : 1 + depth(levels - 1); }

    public static boolean recursesOnALargeStack() throws Exception {
        FutureTask<Integer> task = new FutureTask<>(() -> depth(200_000));
        new Thread(null, task, "deep", 256 << 20).start();
        try {
            return task.get() > 0;
        } catch (ExecutionException overflow) {
            return false;
        }
    }

    public static void main(String[] args) throws Exception { System.exit(recursesOnALargeStack() ? 0 : 1); }

    public static void callMissingNative() {
        ((com.sun.management.OperatingSystemMXBean) java.lang.management.ManagementFactory.getOperatingSystemMXBean()).getTotalSwapSpaceSize();
    }

    static Unsafe unsafe() throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        return (Unsafe) field.get(null);
    }

    public static void reachUnsafe(String how) throws Throwable {
        switch (how) {
            case "field" -> unsafe().allocateInstance(String.class);
            case "constructor" -> {
                var constructor = Unsafe.class.getDeclaredConstructor();
                constructor.setAccessible(true);
                constructor.newInstance().allocateInstance(String.class);
            }
            case "lookup" -> {
                var lookup = MethodHandles.privateLookupIn(Unsafe.class, MethodHandles.lookup());
                ((Unsafe) lookup.findStaticGetter(Unsafe.class, "theUnsafe", Unsafe.class).invoke()).allocateInstance(String.class);
            }
            case "factory" -> sun.reflect.ReflectionFactory.getReflectionFactory();
            default -> throw new IllegalArgumentException(how);
        }
    }

    public static void misuseUnsafe(String how) throws Exception {
        Unsafe unsafe = unsafe();
        long block = unsafe.allocateMemory(16);
        long text = unsafe.objectFieldOffset(Guest.class.getDeclaredField("text"));
        long number = unsafe.objectFieldOffset(Guest.class.getDeclaredField("number"));
        long label = unsafe.staticFieldOffset(Guest.class.getDeclaredField("label"));
        long bytes = Unsafe.ARRAY_BYTE_BASE_OFFSET;
        long objects = Unsafe.ARRAY_OBJECT_BASE_OFFSET;
        switch (how) {
            case "null address" -> unsafe.getInt(0L);
            case "past a block" -> unsafe.putLong(block + 9, 1);
            case "before a block" -> unsafe.getByte(block - 1);
            case "fill past a block" -> unsafe.setMemory(block, 17, (byte) 0);
            case "freed block" -> { unsafe.freeMemory(block); unsafe.allocateMemory(16); unsafe.getByte(block); }
            case "second free" -> { unsafe.freeMemory(block); unsafe.freeMemory(block); }
            case "past an array" -> unsafe.putByte(new byte[3], bytes + 3, (byte) 1);
            case "copy past an array" -> unsafe.copyMemory(null, block, new byte[3], bytes, 4);
            case "array length" -> unsafe.putInt(new byte[3], bytes - 8, 99);
            case "header" -> unsafe.putLong(new Guest(), 0L, 1);
            case "past an object" -> unsafe.getInt(new Guest(), 4096L);
            case "reference as number" -> unsafe.putLong(new Guest(), text, 1);
            case "element as number" -> unsafe.getLong(new Object[1], objects);
            case "static as number" -> unsafe.putLong(Guest.class, label, 1);
            case "number as reference" -> unsafe.getObject(new Guest(), number);
            case "field of another type" -> unsafe.putObject(new Guest(), text, 1);
            case "static of another type" -> unsafe.compareAndSwapObject(Guest.class, label, null, 1);
            case "element of another type" -> unsafe.getAndSetObject(new String[1], objects, 1);
            default -> throw new IllegalArgumentException(how);
        }
    }

    public static int hoardNativeMemory() throws Exception {
        List<Long> blocks = new ArrayList<>();
        try {
            while (true) blocks.add(unsafe().allocateMemory(1 << 20));
        } catch (OutOfMemoryError full) {
            for (long block : blocks) unsafe().freeMemory(block);
            return blocks.size();
        }
    }

    static volatile long shared;

    /** Returns whether the reader both read and missed. */
    public static boolean freeWhileAnotherThreadReads() throws Exception {
        Unsafe unsafe = unsafe();
        var reads = new java.util.concurrent.atomic.AtomicInteger();
        var misses = new java.util.concurrent.atomic.AtomicInteger();
        Thread reader = new Thread(() -> {
            while (shared != -1) {
                try {
                    unsafe.setMemory(shared, 1 << 20, (byte) 1);
                    reads.incrementAndGet();
                } catch (InternalError | IllegalArgumentException freed) {
                    misses.incrementAndGet();
                }
            }
        });
        reader.start();
        for (int round = 0; round < 20; round++) {
            shared = unsafe.allocateMemory(1 << 20);
            for (int seen = reads.get(); reads.get() == seen;) Thread.yield();
            unsafe.freeMemory(shared);
            for (int seen = misses.get(); misses.get() == seen;) Thread.yield();
        }
        shared = -1;
        reader.join();
        return reads.get() >= 20 && misses.get() >= 20;
    }
}

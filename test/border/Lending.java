import java.io.*;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.concurrent.Semaphore;
import java.util.zip.*;

public class Lending {
  static final Semaphore started = new Semaphore(0);
  public static Runnable owner;
  static WeakReference<Throwable> lastThrown;

  interface Hidden {
    String name();
  }

  public static class First implements Hidden {
    public String name() { return "first"; }
  }

  public static class Second implements Hidden {
    public String name() { return "second"; }
  }

  public static class Endless implements Hidden {
    public Endless() { while (true) {} }
    public String name() { return "endless"; }
  }

  static class Failure extends RuntimeException {
    Failure(Throwable cause) { super("failed", cause); }
    public int code() { return 42; }
  }

  static sun.misc.Unsafe unsafe() throws Exception {
    Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
    field.setAccessible(true);
    return (sun.misc.Unsafe) field.get(null);
  }

  static long addressOf(ByteBuffer buffer) throws Exception {
    return unsafe().getLong(buffer, unsafe().objectFieldOffset(Buffer.class.getDeclaredField("address")));
  }

  public static void use(String how, ByteBuffer buffer, String file) throws Exception {
    switch (how) {
      case "put" -> buffer.put(0, (byte) 1);
      case "view" -> buffer.duplicate().slice().asLongBuffer().get(1);
      case "copy" -> buffer.duplicate().put(new byte[buffer.capacity()]);
      case "crc" -> new CRC32().update(buffer.duplicate());
      case "deflate" -> {
        Deflater deflater = new Deflater();
        deflater.setInput(buffer.duplicate());
        deflater.deflate(new byte[1000]);
        deflater.end();
      }
      case "read", "write" -> {
        try (FileChannel channel = FileChannel.open(Path.of(file), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
          if (how.equals("read")) channel.read(buffer.duplicate());
          else channel.write(buffer.duplicate());
        }
      }
      case "print" -> new FileOutputStream(FileDescriptor.out).getChannel().write(buffer);
      case "unsafePut" -> unsafe().putByte(addressOf(buffer), (byte) 1);
      case "unsafeSwap" -> unsafe().compareAndSwapInt(null, addressOf(buffer), 0, 1);
      case "unsafeFill" -> unsafe().setMemory(addressOf(buffer), 8, (byte) 1);
      case "free" -> unsafe().freeMemory(addressOf(buffer));
      case "clean" -> unsafe().invokeCleaner(buffer);
      default -> throw new AssertionError(how);
    }
  }

  public static String useUntilGone(String how, ByteBuffer buffer, String file) throws Exception {
    started.release();
    try {
      while (true) use(how, buffer, file);
    } catch (InternalError gone) {
      return "gone";
    }
  }

  /** The copies need so much memory outside the heap that some of them collect. */
  public static void copyToMapping(ByteBuffer buffer, String file) throws Exception {
    try (FileChannel channel = FileChannel.open(Path.of(file), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, buffer.capacity());
      owner = null;
      for (int i = 0; i < 32; i++) mapped.put(0, buffer, 0, buffer.capacity());
    } catch (InternalError gone) {
      // Another thread's collection has ended the loan.
    }
  }

  public static void awaitStart() { started.acquireUninterruptibly(); }

  public static void fail() {
    Failure failure = new Failure(new IOException("disk"));
    lastThrown = new WeakReference<>(failure);
    failure.addSuppressed(new IllegalStateException("close"));
    throw failure;
  }

  public static boolean isLastThrownAlive() { return lastThrown.get() != null; }

  public static void failWith(Throwable cause) { throw new Failure(cause); }

  public static void failNested() throws Exception {
    Exception outer = new Exception("outer", new Error("root"));
    Exception closing = new IOException("closing", new Error("why"));
    closing.addSuppressed(new Error("inner"));
    closing.addSuppressed(outer);
    outer.addSuppressed(closing);
    throw outer;
  }

  public static void failMany(int count) throws Exception {
    Exception outer = new Exception("outer");
    Error each = new Error("each");
    for (int i = 0; i < count; i++) outer.addSuppressed(each);
    throw outer;
  }

  public static Throwable caughtFrom(Runnable task) {
    try {
      task.run();
      return null;
    } catch (Throwable caught) {
      return caught;
    }
  }

  public static void run(Runnable task) { task.run(); }

  public static String ownCaller() { return java.lang.invoke.MethodHandles.lookup().lookupClass().getName(); }

  private static int secret() { return 7; }
}

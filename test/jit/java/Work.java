import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.IntUnaryOperator;

/** A plug-in. Each loop takes its length, so that short calls can make it hot before a long one. */
public class Work implements IntUnaryOperator {
  private static final Object LOCK = new Object();
  private static volatile long turns;
  private static volatile boolean isDone;
  private static int caught;
  private static int finished;
  private static long guardedCount;
  private static int stride = 1;

  public static long turns() { return turns; }
  public static int caught() { return caught; }
  public static int finished() { return finished; }
  public static long guardedCount() { return guardedCount; }
  public static void setDone(boolean value) { isDone = value; }
  public static void setStride(int value) { stride = value; }

  @Override
  public int applyAsInt(int value) { return value + stride; }

  public static IntUnaryOperator instance() { return new Work(); }
  public static IntUnaryOperator lambda() { return value -> value + stride; }

  public static IntUnaryOperator throughHandle() {
    return value -> {
      try {
        return (int) Handles.ADD.invokeExact(value);
      } catch (Throwable thrown) {
        throw new IllegalStateException(thrown);
      }
    };
  }

  static int add(int value) { return value + stride; }

  static final class Handles {
    static final MethodHandle ADD;

    static {
      try {
        ADD = MethodHandles.lookup().findStatic(Work.class, "add", MethodType.methodType(int.class, int.class));
      } catch (ReflectiveOperationException thrown) {
        throw new IllegalStateException(thrown);
      }
    }
  }

  private static long step(long value) { return value * 31 + 7; }

  public static long count(long times) {
    long value = 0;
    for (long i = 0; i < times; i++) value = step(value);
    return value;
  }

  /** The loops count in ints and have no effect, which tempts a compiler to leave out their checks. */
  public static void idle(long size) {
    int times = (int) Math.min(size, Integer.MAX_VALUE);
    for (int i = 0; i < times; i++) {
      for (int j = 0; j < times; j++) {}
    }
  }

  /** Has no loop. */
  public static long fan(long size) { return size == 0 ? 1 : fan(size >> 1) + fan(size >> 1); }

  /** Goes round through a handler. */
  public static void rethrow(long times) {
    RuntimeException error = new RuntimeException();
    for (long i = 0; i < times; i++) {
      try {
        throw error;
      } catch (RuntimeException expected) {
        continue;
      }
    }
  }

  public static void spin(long times) {
    for (long i = 0; i < times; i++) turns++;
  }

  public static void guarded(long times) {
    long done = 0;
    try {
      synchronized (LOCK) {
        for (; done < times; done++) turns++;
      }
    } catch (Throwable thrown) {
      caught++;
    } finally {
      finished++;
      guardedCount = done;
    }
  }

  public static void startSpinner() { new Thread(() -> spin(Long.MAX_VALUE), "spinner").start(); }

  static native int askHost(int value);

  private static int relay(int value) { return askHost(value) + 1; }

  public static int viaHost(int times) {
    int value = 0;
    try {
      synchronized (LOCK) {
        for (int i = 0; i < times; i++) value = relay(value);
      }
    } catch (IllegalStateException thrown) {
      return -value;
    } catch (Throwable thrown) {
      caught++;
    } finally {
      finished++;
    }
    return value;
  }

  public static int descend(int depth) { return depth == 0 ? 0 : descend(depth - 1) + 1; }

  public static int descendViaHost(int depth) { return depth == 0 ? 0 : askHost(depth - 1) + 1; }

  private static int deepest;

  private static void sink(int depth, int limit) {
    deepest = depth;
    if (depth < limit) sink(depth + 1, limit);
  }

  public static int depthReached(int limit) {
    try {
      sink(0, limit);
    } catch (StackOverflowError expected) {
      return deepest;
    }
    return -1;
  }

  static final class Link {
    final Link next;
    final int[] payload;

    Link(Link next, int value) {
      this.next = next;
      this.payload = new int[] {value, ~value};
    }

    int value() { return payload[0] == ~payload[1] ? payload[0] : Integer.MIN_VALUE; }
  }

  /** Returns how often a list that only locals hold has been found damaged. */
  public static int churn(boolean allocates) {
    int damaged = 0;
    Link list = null;
    do {
      if (list == null || allocates) {
        list = null;
        for (int i = 1; i <= 100; i++) list = new Link(list, i);
      }
      int sum = 0;
      for (Link link = list; link != null; link = link.next) sum += link.value();
      if (sum != 5050) damaged++;
      turns++;
    } while (!isDone);
    return damaged;
  }

  private static long total;

  private static synchronized void addOne() { total++; }

  public static long addUnderLocks(int times) {
    for (int i = 0; i < times; i++) {
      addOne();
      synchronized (Work.class) {
        addOne();
      }
    }
    synchronized (Work.class) {
      return total;
    }
  }

  private static synchronized int divideLocked(int divisor) { return 100 / divisor; }

  public static boolean holdsLockAfter(int divisor) {
    try {
      synchronized (LOCK) {
        divideLocked(divisor);
      }
    } catch (ArithmeticException expected) {
      caught++;
    }
    return Thread.holdsLock(LOCK) || Thread.holdsLock(Work.class);
  }

  private static int ball;

  /** Waits for the ball to be on `side` and passes it on, so many times. */
  public static int rally(int side, int times) throws InterruptedException {
    int passes = 0;
    for (; passes < times; passes++) {
      synchronized (LOCK) {
        while (ball != side) LOCK.wait();
        ball = 1 - side;
        LOCK.notifyAll();
      }
    }
    return passes;
  }
}

package t;

import lib.Tag.OnType;

public class Work {
  static class Base {
    Base(int size) { if (size == 2) throw new IllegalStateException("base"); }
  }

  static class Made extends Base {
    Made(int size) {
      super(size < 0 ? fail("early") : size);
      if (size == 3) fail("late");
    }

    @Override public String toString() { return "made"; }
  }

  static int fail(String why) { throw new IllegalStateException(why); }

  static long pick(long key, String name) {
    name = name + "!";
    try {
      switch ((int) key++) {
        case 1: case 2: case 3: return key;
        case 4: return fail("caught");
        default: return fail(new StringBuilder(key > 9 ? name : "small").toString()) / 0;
      }
    } catch (IllegalStateException error) {
      if (error.getMessage().equals("caught")) return -1;
      throw error;
    }
  }

  static Object annotated(Object given) {
    try {
      @OnType String text = (@OnType String) given;
      return new @OnType StringBuilder(text);
    } catch (@OnType ClassCastException error) {
      return new Throwable().getStackTrace()[0].getLineNumber();
    }
  }

  static void attempt(Runnable work) {
    try {
      work.run();
      System.out.println("ok");
    } catch (RuntimeException error) {
      System.out.println("threw " + error.getMessage());
    }
  }

  public static class Picks {
    public static void main(String[] arguments) {
      for (long key : new long[] {1, 4, 10}) attempt(() -> Log.say(pick(key, "n")));
    }
  }

  public static class Makes {
    public static void main(String[] arguments) {
      for (int size : new int[] {1, -1, 2, 3}) attempt(() -> new Made(size));
    }
  }

  public static void main(String[] arguments) { System.out.println(annotated(1)); }
}

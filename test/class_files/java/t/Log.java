package t;

import java.util.List;

/** What inserted code and redirected calls use. */
public class Log {
  public static void say(Object what) { System.out.print(what + " "); }
  public static void say(long what) { System.out.print(what + " "); }
  public static long now() { return 42; }
  public static boolean add(List<Object> list, Object item) { return list.add("<" + item + ">"); }
  public static String describe(Object object) { return "described"; }
}

import java.util.function.IntUnaryOperator;

/** A library on the host's class path, which outlives the plug-ins that it calls. */
public class Shared {
  public static volatile IntUnaryOperator handler;
  public static volatile int lastAnswer;
  public static volatile boolean isServing;

  public static int drive(IntUnaryOperator operator, int times) {
    int value = 0;
    for (int i = 0; i < times; i++) value = operator.applyAsInt(value);
    return value;
  }

  /** Stays in one loop while handlers come and go. */
  public static void serve() {
    while (isServing) lastAnswer = ask();
  }

  private static int ask() {
    IntUnaryOperator current = handler;
    return current == null ? -1 : current.applyAsInt(0);
  }

  public static void setHandler(IntUnaryOperator operator) { handler = operator; }
  public static void setServing(boolean value) { isServing = value; }
  public static int lastAnswer() { return lastAnswer; }
}

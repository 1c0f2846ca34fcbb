import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import sun.misc.Unsafe;

/** Small methods that work on sound inputs and fail on broken ones, below callers that can inline them. */
public class Faults {
  static final Unsafe UNSAFE = unsafe();
  static final long INTS = Unsafe.ARRAY_INT_BASE_OFFSET;
  static final long NAME = offsetOf("name");
  static final long INDEX = offsetOf("index");

  Faults next = this;
  String name = "name";
  int index = 1;
  int divisor = 1;
  int[] numbers = {1, 2};
  Object[] texts = new String[2];
  Object text = "text";
  Object lock = this;
  RuntimeException error;
  long address = UNSAFE.allocateMemory(8);
  long ofNumber = INDEX;
  long ofReference = NAME;
  ByteBuffer buffer = ByteBuffer.allocateDirect(8);

  public static Faults broken() {
    Faults inputs = new Faults();
    inputs.next = null;
    inputs.name = null;
    inputs.index = -7;
    inputs.divisor = 0;
    inputs.text = 5;
    inputs.lock = null;
    inputs.ofNumber = NAME;
    inputs.ofReference = INDEX;
    UNSAFE.freeMemory(inputs.address);
    return inputs;
  }

  int readField() { return next.index; }
  int writeField() { return next.divisor = 1; }
  int call() { return name.length(); }
  int readElement() { return numbers[index]; }
  int writeElement() { return numbers[index] = 2; }
  int store() { texts[0] = text; return 0; }
  int cast() { return ((String) text).length(); }
  int divide() { return 7 / divisor; }
  int remainder() { return (int) (7L % divisor); }
  int allocate() { return new long[index].length; }
  int lock() { synchronized (lock) { return 0; } }
  int inJdk() { return "text".charAt(index); }
  int copy() { System.arraycopy(numbers, index, numbers, 0, 1); return 0; }
  int inBuffer() { return buffer.getInt(index); }
  int raise() { if (divisor == 0) throw new IllegalStateException("raised"); return 0; }
  int raiseNull() { if (divisor == 0) throw error; return 0; }
  int beforeArray() { return UNSAFE.getInt(numbers, INTS + 4L * index); }
  int pastArray() { UNSAFE.putInt(numbers, INTS + 8 - 4 * divisor, 2); return 0; }
  int freed() { UNSAFE.putLong(address, 1); return 0; }
  int referenceAsNumber() { return UNSAFE.getInt(this, ofNumber); }
  int numberAsReference() { return UNSAFE.getObject(this, ofReference) == null ? 0 : 1; }
  int wrongClass() { UNSAFE.putObject(this, NAME, text); return 0; }

  private int pick(int fault) {
    switch (fault) {
      case 0: return readField();
      case 1: return writeField();
      case 2: return call();
      case 3: return readElement();
      case 4: return writeElement();
      case 5: return store();
      case 6: return cast();
      case 7: return divide();
      case 8: return remainder();
      case 9: return allocate();
      case 10: return lock();
      case 11: return inJdk();
      case 12: return copy();
      case 13: return inBuffer();
      case 14: return raise();
      case 15: return raiseNull();
      case 16: return beforeArray();
      case 17: return pastArray();
      case 18: return freed();
      case 19: return referenceAsNumber();
      case 20: return numberAsReference();
      default: return wrongClass();
    }
  }

  public int attempt(int fault, int times) {
    int sum = 0;
    for (int i = 0; i < times; i++) sum += pick(fault);
    return sum;
  }

  private int inner() { return readField() + 1; }
  private int middle() { return inner() + 1; }

  public int outer(int times) {
    int sum = 0;
    for (int i = 0; i < times; i++) sum += middle();
    return sum;
  }

  private static String callers() {
    StringBuilder names = new StringBuilder();
    StackWalker.getInstance().forEach(frame -> names.append(frame.getMethodName()).append(' '));
    return names.toString();
  }

  private static String look() { return callers(); }
  public static String walk() { return look(); }

  private static Unsafe unsafe() {
    try {
      Field field = Unsafe.class.getDeclaredField("theUnsafe");
      field.setAccessible(true);
      return (Unsafe) field.get(null);
    } catch (ReflectiveOperationException thrown) {
      throw new IllegalStateException(thrown);
    }
  }

  private static long offsetOf(String name) {
    try {
      return UNSAFE.objectFieldOffset(Faults.class.getDeclaredField(name));
    } catch (NoSuchFieldException thrown) {
      throw new IllegalStateException(thrown);
    }
  }
}

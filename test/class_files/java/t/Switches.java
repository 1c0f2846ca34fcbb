package t;

/** Switches on strings that relocation changes. */
public class Switches {
  /** "Aa" and "BB" have the same hash code. */
  static int sparse(String name) {
    switch (name) {
      case "lib.Aa": return 1;
      case "lib.BB": return 2;
      case "/lib/\u00e9.txt": return 3;
      case "word": return 4;
      case "other.A": return 5;
      case "[Llib.A;": return 6;
      default: return 0;
    }
  }

  /** These hash codes have no gaps, and so make a tableswitch. */
  static int dense(String name) {
    return switch (name) {
      case "lib.A" -> 1;
      case "lib.B" -> 2;
      case "lib.C" -> 3;
      default -> 0;
    };
  }

  interface InInterface {
    static int of(String name) {
      return switch (name) {
        case "lib.A" -> 1;
        default -> 0;
      };
    }
  }

  public static void main(String[] arguments) {
    String unmoved = new StringBuilder("A.bil").reverse().toString();
    for (String name : new String[] {"lib.Aa", "lib.BB", "/lib/\u00e9.txt", "word", "other.A", "[Llib.A;", "lib.C#"}) {
      System.out.print(sparse(name) + " ");
    }
    System.out.print("| " + dense("lib.A") + " " + dense("lib.B") + " " + dense("lib.C") + " " + dense(unmoved));
    System.out.print(" | " + InInterface.of("lib.A") + " " + InInterface.of(unmoved));
    try {
      sparse(null);
    } catch (NullPointerException expected) {
      System.out.println(" | null");
    }
  }
}

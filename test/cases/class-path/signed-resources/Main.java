import java.io.InputStream;

// A resource of a signed jar is found without being read. Reading an altered one to its end fails.
public class Main {
    public static void main(String[] args) throws Exception {
        for (String name : new String[] {"sound.bin", "small.bin", "medium.bin"}) {
            System.out.print(name + " is found: " + (ClassLoader.getSystemResource(name) != null) + ", ");
            try (InputStream in = ClassLoader.getSystemResourceAsStream(name)) {
                System.out.println(in.readAllBytes().length + " bytes");
            } catch (SecurityException refused) {
                System.out.println("refused");
            }
            try (InputStream in = Main.class.getResourceAsStream(name)) {
                System.out.println("  through a class: " + in.readAllBytes().length + " bytes");
            } catch (SecurityException refused) {
                System.out.println("  through a class: refused");
            }
        }
        // It is twice the size of the heap.
        try (InputStream in = Main.class.getResourceAsStream("large.bin")) {
            System.out.println("large.bin: " + in.readNBytes(16).length + " bytes");
        }
    }
}

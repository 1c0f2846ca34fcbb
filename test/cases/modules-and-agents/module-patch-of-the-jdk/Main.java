import java.util.*;

/** Patches replace a class of the JDK, and add classes, a package and a resource. */
public class Main {
    public static void main(String[] args) throws Exception {
        try {
            new Stack<>().pop();
        } catch (EmptyStackException e) {
            System.out.println(e + " in " + e.getClass().getModule());
        }
        System.out.println(Peek.capacity(new ArrayList<>(12)) + " " + jdk.extra.Extra.isBooted());
        Module base = jdk.extra.Extra.class.getModule();
        System.out.println(base + " " + base.getPackages().contains("jdk.extra") + " " + base.getPackages().contains("sun.nio.ch"));
        System.out.println(jdk.extra.Extra.class.getPackage() + " " + base.isExported("jdk.extra"));
        System.out.println(java.sql.Joined.class.getModule() + " " + java.sql.Joined.class.getClassLoader().getName());
        System.out.print(new String(base.getResourceAsStream("note.txt").readAllBytes()));
        try (var reader = ModuleLayer.boot().configuration().findModule("java.sql").get().reference().open()) {
            System.out.println(reader.list().filter(it -> it.matches(".*/(Joined|Date).class")).sorted().toList());
            System.out.println(reader.find("java/sql/Date.class").get());
        }
        System.out.println(ServiceLoader.load(java.nio.file.spi.FileSystemProvider.class).stream().count());
    }
}

import java.util.TreeSet;

/** A program on the class path, with modules that the flags add, limit, patch and open. */
public class Main {
    static String origin(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation().toString().replace(System.getProperty("user.dir"), "");
    }

    public static void main(String[] args) throws Exception {
        System.out.println(lib.Library.describe());
        System.out.println(new TreeSet<>(ModuleLayer.boot().modules().stream().map(Module::getName).toList()));
        System.out.println(new TreeSet<>(lib.Library.class.getModule().getPackages()));
        var value = Class.forName("lib.Kept").getDeclaredField("value");
        value.setAccessible(true);
        System.out.println(value.get(null));
        for (String name : new String[] {"lib.Library", "lib.Kept", "lib.added.Added"}) System.out.println(origin(Class.forName(name)));
        try {
            other.inner.Inner.name();
        } catch (IllegalAccessError e) {
            System.out.println(e.getMessage().replaceAll("@0x\\w+", ""));
        }
        try {
            Class.forName("java.sql.Date");
        } catch (ClassNotFoundException e) {
            System.out.println(e);
        }
        System.out.println(System.getProperty("jdk.module.main") + " " + System.getProperty("jdk.module.limitmods"));
    }
}

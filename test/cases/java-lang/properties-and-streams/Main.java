import java.io.*;

public class Main {
    public static void main(String[] args) throws Exception {
        // Replaced before it was ever read.
        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        System.setErr(new PrintStream(captured, true));
        System.err.print("captured");
        System.out.println(captured + " " + System.in.read());

        System.out.println(System.getProperty("given") + " " + System.getProperty("java.class.path"));
        System.out.println(Integer.valueOf(1000) == Integer.valueOf(1000));
        System.out.println(System.getProperty("java.specification.version").equals("" + Runtime.version().feature()));
        System.out.println(System.getProperty("user.dir").equals(new File("").getAbsolutePath()));

        // What the JDK starts later must not heed these.
        System.setProperty("java.class.path", "nowhere");
        System.setProperty("jdk.module.addopens.0", "java.base/java.lang=ALL-UNNAMED");
        System.out.println(ClassLoader.getSystemResource("Main.class") != null);
        System.out.println(ModuleLayer.boot().findModule("java.base").get().isOpen("java.lang", Main.class.getModule()));

        System.setProperties(null);
        System.out.println(System.getProperty("java.class.path"));
    }
}

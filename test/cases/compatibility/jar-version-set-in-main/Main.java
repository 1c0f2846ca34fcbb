import java.util.jar.JarFile;

// HotSpot has read the main class from a jar, so the settings for jars are fixed before main.
public class Main {
    public static void main(String[] args) {
        System.setProperty("jdk.util.jar.version", "9");
        System.out.println(JarFile.runtimeVersion().feature() == Runtime.version().feature());
        System.out.println(System.getProperty("java.lang.Integer.IntegerCache.high") + " " + (Integer.valueOf(500) == Integer.valueOf(500)));
    }
}

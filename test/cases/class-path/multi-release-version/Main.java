import java.net.URL;

// jdk.util.jar.version lowers the version that a multi-release jar gives, for files and for folders.
public class Main {
    public static void main(String[] args) {
        for (String name : new String[] {"edition.txt", "old", "old/", "new", "new/file.txt", "base", ""}) {
            URL url = ClassLoader.getSystemResource(name);
            System.out.println("'" + name + "': " + (url == null ? "not found" : url.toString().replaceAll(".*!", "")));
        }
    }
}

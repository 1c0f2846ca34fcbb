import java.nio.file.spi.FileSystemProvider;
import java.security.Provider;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;

/** Providers that jars list, and the JDK's own providers before and after anything has asked for the boot layer. */
public class Main {
    public interface Plain {}
    public interface Accented {}
    public interface Broken {}
    public static class First implements Plain, Accented, Broken {}
    public static class Second implements Plain {}

    public static void main(String[] arguments) {
        System.out.println(names(Plain.class));
        System.out.println(names(Accented.class));
        try {
            names(Broken.class);
        } catch (ServiceConfigurationError error) {
            System.out.println(error.getMessage().replaceAll("file:.*/(\\w+.jar)", "$1"));
        }
        List<String> files = names(FileSystemProvider.class);
        List<String> security = names(Provider.class);
        System.out.println(files + " " + security.contains("com.sun.security.sasl.Provider"));
        System.out.println(ToolProvider.findFirst("jar").isPresent());
        System.out.println(ModuleLayer.boot().findModule("jdk.zipfs").isPresent());
        System.out.println(files.equals(names(FileSystemProvider.class)) + " " + security.equals(names(Provider.class)));
    }

    static List<String> names(Class<?> service) {
        return ServiceLoader.load(service).stream().map(each -> each.type().getName()).collect(Collectors.toList());
    }
}

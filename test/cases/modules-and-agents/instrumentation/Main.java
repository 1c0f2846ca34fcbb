import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarFile;

class Early {}
class Booted {}
class Appended {}

// What an Instrumentation does besides transforming.
public class Main {
    static Instrumentation given;

    public static void premain(String options, Instrumentation instrumentation) { given = instrumentation; }

    static Object loaderOf(String name) throws Exception {
        ClassLoader loader = Class.forName(name).getClassLoader();
        return loader == null ? "bootstrap" : loader.getName();
    }

    public static void main(String[] args) throws Exception {
        Show.value("Boot-Class-Path", () -> loaderOf("Early"));
        Show.failure("not yet booted", () -> loaderOf("Booted"));
        given.appendToBootstrapClassLoaderSearch(new JarFile("Booted.jar"));
        Show.value("booted", () -> loaderOf("Booted"));
        Show.failure("not yet appended", () -> loaderOf("Appended"));
        given.appendToSystemClassLoaderSearch(new JarFile("Appended.jar"));
        Show.value("appended", () -> loaderOf("Appended"));
        Show.value("its resource", () -> Main.class.getResource("Appended.class").getProtocol());
        Show.value("java.class.path", () -> System.getProperty("java.class.path"));

        Class<?> array = Main[][].class;
        Show.value("loaded", () -> List.of(given.getAllLoadedClasses()).containsAll(List.of(Main.class, String.class, array, int[].class)));
        Show.value("initiated", () -> List.of(given.getInitiatedClasses(Main.class.getClassLoader())).containsAll(List.of(Main.class, Object.class)));
        Show.value("by the bootstrap loader", () -> List.of(given.getInitiatedClasses(null)).contains(Main.class));
        Show.value("size", () -> given.getObjectSize(new long[1000]) - given.getObjectSize(new long[0]));
        Show.value("modifiable", () -> List.of(given.isModifiableClass(Main.class), given.isModifiableClass(array), given.isModifiableClass(int.class)));

        Show.value("supported", () -> List.of(given.isRedefineClassesSupported(), given.isRetransformClassesSupported(), given.isNativeMethodPrefixSupported()));
        Show.action("redefine", () -> given.redefineClasses(new ClassDefinition(Main.class, new byte[0])));
        Show.action("retransform", () -> given.retransformClasses(Main.class));
        Show.action("retransformer", () -> given.addTransformer(new ClassFileTransformer() {}, true));

        Show.failure("closed", () -> String.class.getDeclaredField("value").setAccessible(true));
        given.redefineModule(Object.class.getModule(), Set.of(), Map.of(), Map.of("java.lang", Set.of(Main.class.getModule())), Set.of(), Map.of());
        Show.failure("opened", () -> String.class.getDeclaredField("value").setAccessible(true));
    }
}

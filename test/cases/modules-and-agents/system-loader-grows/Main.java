import java.io.File;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.net.URL;
import java.util.Arrays;
import java.util.ServiceLoader;

class InFolder {}
class ByManifest {}
class ByJarUrl {}
class ByMethod {}

// The ways in which programs append to the system loader with no agent.
public class Main {
    static final ClassLoader SYSTEM = ClassLoader.getSystemClassLoader();

    static Object urlsOf(Object path) throws Exception {
        URL[] urls = (URL[]) path.getClass().getMethod("getURLs").invoke(path);
        return Arrays.stream(urls).map(url -> new File(url.getPath()).getName()).toList();
    }

    static void show(String name) { Show.value(name, () -> Class.forName(name).getClassLoader() == SYSTEM); }

    public static void main(String[] args) throws Throwable {
        Method append = SYSTEM.getClass().getDeclaredMethod("appendToClassPathForInstrumentation", String.class);
        append.setAccessible(true);
        append.invoke(SYSTEM, "ByMethod.jar");
        show("ByMethod");

        Class<?> builtIn = SYSTEM.getClass().getSuperclass(), pathType = Class.forName("jdk.internal.loader.URLClassPath");
        Object path = MethodHandles.privateLookupIn(builtIn, MethodHandles.lookup()).findGetter(builtIn, "ucp", pathType).invoke(SYSTEM);
        Method add = pathType.getMethod("addURL", URL.class);
        add.invoke(path, new File("absent.jar").toURI().toURL());
        add.invoke(path, new URL("file:" + new File("a folder").getAbsolutePath().replace(" ", "%20")));
        show("InFolder");
        add.invoke(path, new File("a folder").toURI().toURL());
        show("InFolder");
        add.invoke(path, new File("service.jar").toURI().toURL());
        add.invoke(path, new File("service.jar").toURI().toURL());
        Show.value("services", () -> ServiceLoader.load(Runnable.class).stream().map(each -> each.type().getName()).toList());
        show("ByManifest");
        add.invoke(path, new URL("jar:" + new File("ByJarUrl.jar").toURI() + "!/"));
        show("ByJarUrl");
        add.invoke(path, (Object) null);
        Show.value("URLs", () -> urlsOf(path));
    }
}

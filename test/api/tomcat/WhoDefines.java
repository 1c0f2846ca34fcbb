import java.io.File;
import java.io.FileReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.core.StandardEngine;
import org.apache.catalina.core.StandardHost;
import org.apache.catalina.loader.WebappClassLoader;
import org.apache.catalina.startup.ClassLoaderFactory;
import org.apache.catalina.webresources.StandardRoot;

/**
 * WhoDefines BASE NAME...: builds Tomcat's own loaders for the applications "folder" and "packed.war", and prints
 * for each name where its class and its first resource come from. Every class has the answer in its constant OWNER.
 */
public class WhoDefines {
    static ClassLoader loader(String base, String name, ClassLoader parent) throws Exception {
        Properties properties = new Properties();
        properties.load(new FileReader(base + "/conf/catalina.properties"));
        List<ClassLoaderFactory.Repository> repositories = new ArrayList<>();
        for (String quoted : properties.getProperty(name + ".loader").split(",")) {
            String path = quoted.trim().replace("\"", "").replace("${catalina.base}", base);
            repositories.add(path.endsWith("*.jar")
                ? new ClassLoaderFactory.Repository(path.replace("*.jar", ""), ClassLoaderFactory.RepositoryType.GLOB)
                : new ClassLoaderFactory.Repository(path, ClassLoaderFactory.RepositoryType.DIR));
        }
        return ClassLoaderFactory.createClassLoader(repositories, parent);
    }

    static ClassLoader webapp(String base, String name, ClassLoader parent, boolean delegate) throws Exception {
        StandardEngine engine = new StandardEngine();
        engine.setName("Catalina");
        StandardHost host = new StandardHost();
        host.setName("localhost");
        host.setParent(engine);
        StandardContext context = new StandardContext();
        context.setName(name + delegate);
        context.setParent(host);
        context.setDocBase(new File(base, "webapps/" + name).getPath());
        StandardRoot resources = new StandardRoot(context);
        resources.start();
        WebappClassLoader loader = new WebappClassLoader(parent);
        loader.setResources(resources);
        loader.setDelegate(delegate);
        loader.start();
        return loader;
    }

    static String owner(ClassLoader loader, String name) throws Exception {
        try {
            Class<?> type = loader.loadClass(name);
            return type.getModule().isNamed() ? "jdk" : (String) type.getField("OWNER").get(null);
        } catch (ClassNotFoundException e) {
            return "none";
        }
    }

    public static void main(String[] arguments) throws Exception {
        String base = arguments[0];
        ClassLoader shared = loader(base, "shared", loader(base, "common", ClassLoader.getPlatformClassLoader()));
        for (boolean delegate : new boolean[] {false, true}) {
            for (String application : new String[] {"folder", "packed.war"}) {
                ClassLoader loader = webapp(base, application, shared, delegate);
                for (String name : List.of(arguments).subList(1, arguments.length)) {
                    var resource = loader.getResourceAsStream(name.replace('.', '/') + ".txt");
                    System.out.println(name + " " + owner(loader, name) + " "
                        + (resource == null ? "none" : new String(resource.readAllBytes())));
                }
            }
        }
    }
}

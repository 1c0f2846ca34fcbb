import java.io.File;
import java.lang.ref.WeakReference;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** Tomcat serves a servlet on loopback. Redeploying the application gives it fresh classes, and unloads the old ones. */
public class Main {
    static final Tomcat tomcat = new Tomcat();

    static void request(String path, String form) throws Exception {
        URI uri = URI.create("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + path);
        HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
        if (form != null) {
            connection.setDoOutput(true);
            connection.getOutputStream().write(form.getBytes());
        }
        int status = connection.getResponseCode();
        System.out.println(status + (status == 200 ? " " + new String(connection.getInputStream().readAllBytes()) : ""));
    }

    static WeakReference<ClassLoader> deploy() {
        Context context = tomcat.addWebapp("/shop", new File("app").getAbsolutePath());
        return new WeakReference<>(context.getLoader().getClassLoader());
    }

    static boolean isUnloaded(WeakReference<ClassLoader> loader) throws Exception {
        for (int tries = 0; tries < 50 && !loader.refersTo(null); tries++) {
            System.gc();
            Thread.sleep(100);
        }
        return loader.refersTo(null);
    }

    public static void main(String[] args) throws Exception {
        Path base = Files.createTempDirectory("tomcat");
        System.setProperty("tomcat.util.scan.StandardJarScanFilter.jarsToSkip", "*");
        tomcat.setBaseDir(base.toString());
        tomcat.setAddDefaultWebXmlToWebapp(false);
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.getHost();
        tomcat.start();
        try {
            for (int round = 0; round < 2; round++) {
                WeakReference<ClassLoader> loader = deploy();
                request("/shop/count?who=Ada", null);
                request("/shop/count", "who=Grace");
                tomcat.getHost().removeChild(tomcat.getHost().findChild("/shop"));
                request("/shop/count", null);
                System.out.println("unloaded: " + isUnloaded(loader));
            }
        } finally {
            tomcat.stop();
            tomcat.destroy();
            try (var files = Files.walk(base)) {
                files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
            }
        }
    }
}

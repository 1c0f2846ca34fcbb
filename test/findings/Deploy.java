import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.apache.catalina.startup.Tomcat;

/**
 * Deploys web applications in a Tomcat that has no connector: Deploy BASE APPLICATION... For each it prints a line: its
 * path, and the classes of what Tomcat threw or logged.
 */
public final class Deploy {
    public static void main(String[] arguments) throws Exception {
        List<String> thrown = new ArrayList<>();
        LogManager.getLogManager().reset();
        Logger.getLogger("").addHandler(new Handler() {
            @Override public void publish(LogRecord record) { Run.addCauses(record.getThrown(), thrown); }
            @Override public void flush() {}
            @Override public void close() {}
        });
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(arguments[0]);
        tomcat.setAddDefaultWebXmlToWebapp(false);
        tomcat.getHost();
        tomcat.start();
        for (int i = 1; i < arguments.length; i++) {
            thrown.clear();
            try {
                tomcat.addWebapp("/" + i, new File(arguments[i]).getAbsolutePath());
            } catch (RuntimeException error) {
                Run.addCauses(error, thrown);
            }
            System.out.println(arguments[i] + " " + String.join(" ", thrown));
        }
        Runtime.getRuntime().halt(0);
    }
}

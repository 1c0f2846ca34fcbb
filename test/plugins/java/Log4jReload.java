import java.lang.management.ManagementFactory;
import java.nio.file.*;
import javax.management.ObjectName;
import org.apache.logging.log4j.*;
import org.apache.logging.log4j.core.config.Configurator;

/** Logs to a buffered file. log4j registers its shutdown hook and its MBeans. */
public class Log4jReload {
    /** Returns how many lines its earlier versions have logged. */
    public static int work(int round, String folder) throws Exception {
        Path log = Path.of(folder, "orders.log");
        Path settings = Files.writeString(Path.of(folder, "log4j2.xml"), """
                <Configuration>
                  <Appenders>
                    <File name="file" fileName="%s" immediateFlush="false"><PatternLayout pattern="%%d %%X %%m%%n"/></File>
                  </Appenders>
                  <Loggers><Root level="info"><AppenderRef ref="file"/></Root></Loggers>
                </Configuration>""".formatted(log));
        Configurator.initialize("orders", Log4jReload.class.getClassLoader(), settings.toUri());
        int earlier = Files.readAllLines(log).size();
        ThreadContext.put("user", "ann");
        LogManager.getLogger(Log4jReload.class).info("round {}", round);
        ObjectName contexts = new ObjectName("org.apache.logging.log4j2:type=*");
        if (ManagementFactory.getPlatformMBeanServer().queryNames(contexts, null).size() != 1) {
            throw new IllegalStateException("exactly this version's context should be an MBean");
        }
        return earlier;
    }
}

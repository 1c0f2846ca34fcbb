import java.lang.management.*;
import java.net.InetAddress;
import javax.management.ObjectName;

// What libraries ask about their surroundings when they start.
public class Main {
    public interface CounterMBean { int getCount(); }
    public static class Counter implements CounterMBean { public int getCount() { return 7; } }

    public static void main(String[] args) throws Exception {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println(runtime.getName().startsWith(ProcessHandle.current().pid() + "@"));
        System.out.println(runtime.getUptime() >= 0 && runtime.getStartTime() <= System.currentTimeMillis());
        System.out.println(runtime.getInputArguments());
        System.out.println(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getMax() > 0);
        System.out.println(ManagementFactory.getThreadMXBean().getThreadCount() > 0);
        System.out.println(ManagementFactory.getOperatingSystemMXBean().getAvailableProcessors() > 0);

        ObjectName name = new ObjectName("acme:type=Counter");
        ManagementFactory.getPlatformMBeanServer().registerMBean(new Counter(), name);
        System.out.println(ManagementFactory.getPlatformMBeanServer().getAttribute(name, "Count"));

        System.out.println(InetAddress.getByName("localhost").isLoopbackAddress() + " " + InetAddress.getByName("::1"));
        System.out.println(new java.awt.Rectangle(new java.awt.Dimension(2, 3)).height + " " + java.awt.Color.RED.getRGB());
    }
}

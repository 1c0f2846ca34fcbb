import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;

/** A plug-in that starts processes, watches folders and holds connections. */
public class Foreman {
    static final List<Object> kept = Collections.synchronizedList(new ArrayList<>());
    static Process last;

    /** The output and the status, or the message of the IOException. */
    public static String run(List<String> command) throws Exception {
        try {
            Process child = new ProcessBuilder(command).redirectErrorStream(true).start();
            return new String(child.getInputStream().readAllBytes()).trim() + " " + child.waitFor();
        } catch (IOException e) {
            return e.getMessage();
        }
    }

    public static int runInheriting(String script) throws Exception {
        System.out.print("before ");
        int status = new ProcessBuilder("sh", "-c", script).inheritIO().start().waitFor();
        System.out.print("after");
        System.out.flush();
        return status;
    }

    public static void redirectTo(String file) throws Exception {
        new ProcessBuilder("true").redirectOutput(new File(file)).start();
    }

    /** The script prints a process id once it is ready. */
    public static long start(String script) throws Exception {
        last = new ProcessBuilder("sh", "-c", script).start();
        last.onExit().thenRun(() -> kept.add("ended"));
        return Long.parseLong(last.inputReader().readLine());
    }

    public static void await(String how) throws Exception {
        switch (how) {
            case "waitFor" -> last.waitFor();
            case "read" -> last.getInputStream().read();
            case "write" -> last.getOutputStream().write(new byte[1 << 20]);
            default -> throw new IllegalArgumentException(how);
        }
    }

    public static void awaitOnThread(String how) {
        inThread(() -> await(how));
    }

    public static int destroyLast() throws Exception { return last.destroyForcibly().waitFor(); }

    public static boolean sees(long id) {
        return ProcessHandle.of(id).isPresent() || ProcessHandle.allProcesses().anyMatch(each -> each.pid() == id);
    }

    public static boolean seesHostCommand() { return ProcessHandle.current().info().commandLine().isPresent(); }

    public static void watch(String folder) throws Exception {
        WatchService service = FileSystems.getDefault().newWatchService();
        try {
            Path.of(folder).register(service, StandardWatchEventKinds.ENTRY_CREATE);
        } catch (SecurityException e) {
            service.close();
            throw e;
        }
        inThread(() -> {
            try (service) {
                kept.add(service.take().pollEvents().get(0).context().toString());
            }
        });
    }

    public static void leaveWatchServiceOpen() throws Exception { FileSystems.getDefault().newWatchService(); }

    public static boolean hasSeen(String name) { return kept.contains(name); }

    /** Both ends are its own. One thread waits for more connections, and some wait for data. */
    public static void holdConnections(int count, int readers) throws Exception {
        ServerSocket server = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
        for (int index = 0; index < count; index++) {
            kept.add(new Socket(server.getInetAddress(), server.getLocalPort()));
            Socket accepted = server.accept();
            kept.add(accepted);
            if (index < readers) inThread(() -> accepted.getInputStream().read());
        }
        inThread(server::accept);
    }

    interface Work {
        void run() throws Exception;
    }

    static void inThread(Work work) {
        new Thread(() -> {
            try {
                work.run();
            } catch (Exception e) {
                kept.add(e);
            }
        }).start();
    }
}

import java.io.File;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.*;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.*;
import java.util.*;

/** Starts a PostgreSQL server on loopback, queries it through its JDBC driver, and stops it. */
public class Main {
    static Path folder;

    /** The server refuses to run as root, and must not outlive a test that is killed. */
    static ProcessBuilder tool(String name, String... arguments) throws Exception {
        List<String> command = new ArrayList<>();
        if (Files.getAttribute(folder, "unix:uid").equals(0)) {
            command.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        }
        File newest = Collections.max(List.of(new File("/usr/lib/postgresql").listFiles(each -> new File(each, "bin/initdb").exists())));
        command.addAll(List.of("timeout", "--signal=QUIT", "300", newest + "/bin/" + name, "-D", "data"));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().keySet().retainAll(Set.of("PATH"));
        return builder;
    }

    static void awaitLine(Process process, String wanted) throws Exception {
        StringBuilder log = new StringBuilder();
        for (String line; (line = process.inputReader().readLine()) != null; log.append(line).append('\n')) {
            if (line.contains(wanted)) return;
        }
        throw new IllegalStateException(log.toString());
    }

    static void query(String url) throws Exception {
        try (Connection connection = DriverManager.getConnection(url, "shop", "secret");
                Statement statement = connection.createStatement()) {
            statement.execute("create table items (id int primary key, name text, price numeric(8, 2))");
            try (PreparedStatement insert = connection.prepareStatement("insert into items values (?, ?, ?)")) {
                for (int id = 1; id <= 200; id++) {
                    insert.setInt(1, id);
                    insert.setString(2, "th\u00e9 " + id);
                    insert.setBigDecimal(3, java.math.BigDecimal.valueOf(id * 25L, 2));
                    insert.addBatch();
                }
                System.out.println("inserted: " + Arrays.stream(insert.executeBatch()).sum());
            }
            try (ResultSet rows = statement.executeQuery("select count(*), sum(price), min(name), repeat('x', 300000) from items")) {
                rows.next();
                System.out.println(rows.getInt(1) + " " + rows.getBigDecimal(2) + " " + rows.getString(3).equals("th\u00e9 1")
                        + " " + rows.getString(4).length());
            }
            fails("duplicate", () -> statement.execute("insert into items values (1)"));
            statement.setQueryTimeout(1);  // cancels through a second connection
            fails("timeout", () -> statement.execute("select pg_sleep(100)"));
        }
        fails("password", () -> DriverManager.getConnection(url, "shop", "wrong"));
    }

    static void fails(String label, java.util.concurrent.Callable<?> action) throws Exception {
        try {
            System.out.println(label + " gave " + action.call());
        } catch (SQLException e) {
            System.out.println(label + ": " + e.getSQLState());
        }
    }

    public static void main(String[] args) throws Exception {
        // Another user may not be able to reach java.io.tmpdir.
        folder = Files.createTempDirectory(Path.of("/tmp"), "postgresql");
        try {
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
            Files.writeString(folder.resolve("password"), "secret").toFile().setReadable(true, false);
            Process setUp = tool("initdb", "-U", "shop", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-sync").start();
            awaitLine(setUp, "Success");
            setUp.waitFor();
            int port;
            try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
                port = free.getLocalPort();
            }
            String url = "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
            Process server = tool("postgres", "-h", "127.0.0.1", "-p", "" + port, "-k", "", "-F").start();
            try {
                awaitLine(server, "ready to accept connections");
                query(url);
            } finally {
                server.children().forEach(ProcessHandle::destroy);
                System.out.println("stopped: " + server.waitFor());
            }
        } finally {
            new ProcessBuilder("rm", "-rf", folder.toString()).start().waitFor();
        }
    }
}

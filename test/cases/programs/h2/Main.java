// An in-memory H2 database, whose driver DriverManager finds through the context loader.
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.*;

public class Main {
    public static class Queries implements Runnable {
        @Override public void run() {
            try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:shop"); Statement statement = connection.createStatement()) {
                System.out.println(connection.getMetaData().getDriverName());
                statement.execute("create table sale(id int primary key, item varchar(20), price decimal(8, 2), sold date)");
                try (PreparedStatement insert = connection.prepareStatement("insert into sale values (?, ?, ? * 1.25, dateadd(day, ?, date '2024-02-20'))")) {
                    for (int id = 0; id < 30; id++) {
                        insert.setInt(1, id);
                        insert.setString(2, "item " + id % 3);
                        insert.setInt(3, id);
                        insert.setInt(4, id);
                        insert.executeUpdate();
                    }
                }
                ResultSet rows = statement.executeQuery("select upper(item), count(*), sum(price), max(sold) from sale where id > 4 group by item order by 1");
                while (rows.next()) System.out.println(rows.getString(1) + " " + rows.getInt(2) + " " + rows.getBigDecimal(3) + " " + rows.getDate(4));
                statement.execute("insert into sale(id) values (1)");
            } catch (SQLException refused) {
                System.out.println(refused.getClass().getSimpleName() + " " + refused.getSQLState());
            }
        }
    }

    public static void main(String[] args) throws Exception {
        URL[] path = {Path.of("classes").toUri().toURL(), Path.of("/usr/share/java/h2.jar").toUri().toURL()};
        ClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader());
        Thread.currentThread().setContextClassLoader(loader);
        ((Runnable) loader.loadClass("Main$Queries").getConstructor().newInstance()).run();
    }
}

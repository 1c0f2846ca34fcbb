import java.sql.*;
import java.util.Properties;

/** Never closes its database, and so relies on H2's shutdown hook. */
public class Rows {
    static Statement statement;

    static void open(String path) throws Exception {
        Driver driver = (Driver) Class.forName("org.h2.Driver").getConstructor().newInstance();
        statement = driver.connect("jdbc:h2:" + path + ";WRITE_DELAY=600000", new Properties()).createStatement();
    }

    public static int insert(String path) throws Exception {
        open(path);
        statement.execute("create table numbers(n int)");
        return statement.executeUpdate("insert into numbers select x from system_range(1, 100)");
    }

    public static int count(String path) throws Exception {
        open(path);
        ResultSet result = statement.executeQuery("select count(*) from numbers");
        result.next();
        return result.getInt(1);
    }
}

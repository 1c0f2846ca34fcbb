import java.sql.*;

/** Commits a row to a database in a file, and leaves the connection open. */
public class H2Reload {
    private static Connection connection;

    /** Returns how many rows its earlier versions have committed. */
    public static int work(int round, String folder) throws SQLException {
        connection = DriverManager.getConnection("jdbc:h2:" + folder + "/orders");
        connection.setAutoCommit(false);
        Statement statement = connection.createStatement();
        statement.execute("create table if not exists orders(id int primary key, item varchar)");
        ResultSet count = statement.executeQuery("select count(*) from orders");
        count.next();
        PreparedStatement insert = connection.prepareStatement("insert into orders values(?, 'tea')");
        insert.setInt(1, round);
        insert.execute();
        connection.commit();
        return count.getInt(1);
    }
}

import java.sql.*;
import java.util.Arrays;
import org.sqlite.Function;

/** SQLite's JDBC driver, with a function in Java that SQLite calls back. */
public class Main {
    public static void main(String[] args) throws Exception {
        try (Connection db = DriverManager.getConnection("jdbc:sqlite::memory:"); Statement sql = db.createStatement()) {
            Function.create(db, "shout", new Function() {
                @Override protected void xFunc() throws SQLException { result(value_text(0) + "!"); }
            });
            sql.execute("create table stock(name text primary key, price real, code blob)");
            try (PreparedStatement insert = db.prepareStatement("insert into stock values(?, ?, ?)")) {
                for (int i = 0; i < 3; i++) {
                    insert.setString(1, "tea " + i);
                    insert.setDouble(2, i * 1.25);
                    insert.setBytes(3, new byte[] {(byte) i, -1});
                    insert.executeUpdate();
                }
            }
            try (ResultSet rows = sql.executeQuery("select shout(name), price, code from stock order by price desc")) {
                while (rows.next()) {
                    System.out.println(rows.getString(1) + " " + rows.getDouble(2) + " " + Arrays.toString(rows.getBytes(3)));
                }
            }
            try {
                sql.execute("insert into stock(name) values('tea 1')");
            } catch (SQLException e) {
                System.out.println(e.getErrorCode());
            }
        }
    }
}

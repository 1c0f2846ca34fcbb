import java.math.BigDecimal;
import java.sql.*;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Fills a database in memory with H2, changes it, and asks it for joins and sums. */
public final class H2Work implements Callable<List<String>> {
    private static final int CUSTOMERS = 500;
    private static final int PURCHASES = 4000;

    @Override
    public List<String> call() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:"); Statement statement = connection.createStatement()) {
            statement.execute("create table customer(id int primary key, name varchar, city varchar)");
            statement.execute("create table purchase(id int primary key, customer int references customer, item varchar, price decimal(8, 2))");
            statement.execute("create index on purchase(item)");
            connection.setAutoCommit(false);
            fill(connection);
            statement.executeUpdate("update purchase set price = price * 0.9 where mod(id, 7) = 0");
            statement.executeUpdate("delete from purchase where price < 5");
            connection.commit();

            List<String> answers = new ArrayList<>();
            collect(statement.executeQuery("select city, sum(price) from purchase p join customer c on p.customer = c.id"
                + " group by city order by 2 desc, 1"), answers);
            collect(statement.executeQuery("select item, count(distinct customer) from purchase where item like '%on%'"
                + " group by item order by 1"), answers);
            try (PreparedStatement query = connection.prepareStatement("select item, price from purchase where customer = ? order by id")) {
                for (int id = 0; id < CUSTOMERS; id++) {
                    query.setInt(1, id);
                    collect(query.executeQuery(), answers);
                }
            }
            return answers;
        }
    }

    private static void fill(Connection connection) throws SQLException {
        Prose prose = new Prose();
        try (PreparedStatement customer = connection.prepareStatement("insert into customer values(?, ?, ?)");
                PreparedStatement purchase = connection.prepareStatement("insert into purchase values(?, ?, ?, ?)")) {
            for (int id = 0; id < CUSTOMERS; id++) {
                customer.setInt(1, id);
                customer.setString(2, prose.words(2));
                customer.setString(3, prose.word());
                customer.executeUpdate();
            }
            for (int id = 0; id < PURCHASES; id++) {
                purchase.setInt(1, id);
                purchase.setInt(2, prose.below(CUSTOMERS));
                purchase.setString(3, prose.word());
                purchase.setBigDecimal(4, BigDecimal.valueOf(prose.below(10_000), 2));
                purchase.executeUpdate();
            }
        }
    }

    private static void collect(ResultSet rows, List<String> answers) throws SQLException {
        try (rows) {
            while (rows.next()) {
                answers.add(rows.getString(1) + " " + rows.getString(2));
            }
        }
    }
}

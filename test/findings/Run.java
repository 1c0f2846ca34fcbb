import java.util.ArrayList;
import java.util.List;

/** Calls the Main of each package that is named. For each it prints a line: the package, and the classes of what was thrown. */
public final class Run {
    public static void main(String[] packages) {
        for (String name : packages) {
            List<String> thrown = new ArrayList<>();
            try {
                Class.forName(name + ".Main").getMethod("main", String[].class).invoke(null, (Object) new String[0]);
            } catch (Throwable error) {
                addCauses(error, thrown);
            }
            System.out.println(name + " " + String.join(" ", thrown));
        }
    }

    static void addCauses(Throwable error, List<String> thrown) {
        for (; error != null; error = error.getCause()) {
            thrown.add(error.getClass().getSimpleName());
        }
    }
}

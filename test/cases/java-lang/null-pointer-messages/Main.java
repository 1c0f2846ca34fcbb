import java.util.List;
import java.util.function.Function;

public class Main {
    static Main shared;
    Main next;
    long count;
    int[][] grid = new int[2][];

    static void show(Runnable action) {
        try {
            action.run();
        } catch (NullPointerException e) {
            System.out.println(e.getMessage());
        }
    }

    static List<String> none(long a, String[] b, Object c, StringBuilder d) {
        return null;
    }

    void use(long wide, String text, Object[] array, boolean flag) {
        show(() -> next.count = wide);
        show(() -> next.count++);
        show(() -> grid[1][0] = 1);
        show(() -> System.out.println(grid[flag ? 0 : 1].length));
        show(() -> System.out.println(grid[grid.length - 1][0]));
        show(() -> text.indexOf("a", 1));
        show(() -> ((String) array[0]).length());
        show(() -> (flag ? text : null).length());
        show(() -> none(1, null, null, null).add(0, ""));
    }

    static void parameter(long wide, String text) {
        text.length();
    }

    public static void main(String[] args) {
        new Main().use(1, null, new Object[1], true);
        show(() -> parameter(1, null));
        show(() -> shared.next.hashCode());
        show(() -> {
            Main loop = new Main();
            loop.next = loop;
            loop.next.next.next.next.next.next.grid[0][0]++;
        });
        show(() -> {
            Object lock = null;
            synchronized (lock) {
                shared = null;
            }
        });
        show(() -> {
            throw null;
        });
        show(() -> {
            throw new NullPointerException();
        });
        show(() -> ((Function<String, Integer>) String::length).apply(null));
        show(() -> System.arraycopy(null, 0, args, 0, 0));
        show(Named::run);
    }
}

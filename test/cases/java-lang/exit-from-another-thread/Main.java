/** System.exit runs the hooks and ends the program, whatever main is doing. No finally block runs. */
public class Main {
    static volatile long spins;

    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        new Thread(() -> {
            try {
                System.exit(7);
            } finally {
                System.out.println("finally");
            }
        }).start();
        while (true) spins++;
    }
}

import java.util.concurrent.Callable;

/** Runs a job again and again, on any engine: Rounds JOB COUNT prints `milliseconds TAB checksum` for each round. */
public final class Rounds {
    public static void main(String[] arguments) throws Exception {
        // A job's constructor makes its input, and call() does the work.
        Callable<?> job = (Callable<?>) Class.forName(arguments[0] + "Work").getConstructor().newInstance();
        for (int round = Integer.parseInt(arguments[1]); round > 0; round--) {
            long start = System.nanoTime();
            int checksum = job.call().hashCode();
            System.out.println((System.nanoTime() - start) / 1000 / 1e3 + "\t" + checksum);
        }
    }
}

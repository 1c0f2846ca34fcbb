package acme;

import java.util.concurrent.*;

/** What the example of plug-ins calls. */
public class Till implements AutoCloseable {
    private final ExecutorService printer = Executors.newSingleThreadExecutor();

    public void sell(String item) throws Exception {
        printer.submit(() -> System.out.println("sold " + item)).get();
    }

    public void audit() {
        while (true) {}
    }

    @Override
    public void close() {
        System.out.println("closed");
    }
}

import static java.nio.file.StandardWatchEventKinds.*;

import java.io.IOException;
import java.nio.file.*;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Events, cancelled keys, a folder that goes away, and closing. */
public class Main {
    static void show(WatchService service, int count) throws Exception {
        List<String> events = new ArrayList<>();
        while (events.size() < count) {
            WatchKey key = service.take();
            for (WatchEvent<?> event : key.pollEvents()) events.add(event.kind() + " " + event.context());
            key.reset();
        }
        System.out.println(events);
    }

    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory("watch");
        WatchService service = folder.getFileSystem().newWatchService();
        WatchKey key = folder.register(service, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY);
        System.out.println("quiet: " + service.poll() + " " + service.poll(20, TimeUnit.MILLISECONDS));
        Path file = Files.createFile(folder.resolve("a file with a name that is longer than an event"));
        show(service, 1);
        Files.writeString(file, "text", StandardOpenOption.APPEND);
        show(service, 1);
        file = Files.move(file, folder.resolve("b"));
        show(service, 2);
        System.out.println("same key: " + (folder.register(service, ENTRY_DELETE) == key));
        for (Path bad : List.of(file, folder.resolve("absent"))) {
            try {
                bad.register(service, ENTRY_CREATE);
            } catch (IOException e) {
                System.out.println(e.getClass().getName());
            }
        }
        Files.delete(file);
        show(service, 1);
        key.cancel();
        System.out.println("cancelled: " + key.isValid());

        key = folder.register(service, ENTRY_CREATE);
        Files.delete(folder);
        while (service.take() != key) { }
        System.out.println("folder deleted: " + key.reset());

        Thread taker = new Thread(() -> {
            try {
                while (true) service.take();
            } catch (ClosedWatchServiceException | InterruptedException e) {
                System.out.println(e.getClass().getName());
            }
        });
        taker.start();
        service.close();
        taker.join();
    }
}

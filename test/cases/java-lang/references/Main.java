import java.lang.ref.*;
import java.util.WeakHashMap;
import java.util.concurrent.*;

public class Main {
    public static void main(String[] args) throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object kept = new Object();
        WeakReference<Object> toKept = new WeakReference<>(kept, queue);
        WeakReference<Object> weak = new WeakReference<>(new Object(), queue);
        SoftReference<Object> soft = new SoftReference<>(new Object());
        System.gc();
        System.out.println("weak: " + weak.get() + ", enqueued " + (queue.remove(20_000) == weak));
        System.out.println("kept: " + toKept.refersTo(kept) + ", soft: " + (soft.get() != null));

        PhantomReference<Object> phantom = new PhantomReference<>(new Object(), queue);
        System.gc();
        System.out.println("phantom: " + (queue.remove(20_000) == phantom) + " " + phantom.refersTo(null));
        System.out.println("by hand: " + toKept.enqueue() + " " + toKept.get() + " " + (queue.poll() == toKept));

        WeakHashMap<Object, String> map = new WeakHashMap<>();
        map.put(kept, "stays");
        map.put(new Object(), "goes");
        while (map.size() > 1) System.gc();
        System.out.println(map.values());

        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        System.gc();
        System.out.println("cleaned: " + cleaned.await(20, TimeUnit.SECONDS));
        Reference.reachabilityFence(kept);
    }
}

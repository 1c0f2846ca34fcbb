import com.google.common.hash.Hashing;
import com.google.common.primitives.UnsignedBytes;
import com.google.common.util.concurrent.SettableFuture;
import io.netty.buffer.*;
import io.netty.util.internal.PlatformDependent;
import java.util.Queue;
import org.springframework.context.support.GenericApplicationContext;

/** Ordinary uses of libraries that look at the environment, probe for files or use Unsafe. */
public class Harmless {
    static class Price {
        final int cents;

        Price(int cents) {
            this.cents = cents;
        }
    }

    public static String gson() {
        return "" + new com.google.gson.Gson().fromJson("{cents: 5}", Price.class).cents;
    }

    public static String guava() throws Exception {
        SettableFuture<String> future = SettableFuture.create();
        future.set(UnsignedBytes.lexicographicalComparator().getClass().getSimpleName());
        return future.get() + " " + UnsignedBytes.lexicographicalComparator().compare(new byte[16], new byte[16]) + " "
                + Hashing.farmHashFingerprint64().hashBytes(new byte[32]).bits();
    }

    public static String netty() {
        ByteBuf buffer = new PooledByteBufAllocator(true, 1, 1, 8192, 4).directBuffer(16);
        buffer.writeLong(6).writeBytes(new byte[100]);
        Queue<Long> queue = PlatformDependent.newMpscQueue();
        queue.add(buffer.readLong());
        buffer.release();
        long block = PlatformDependent.allocateMemory(4);
        PlatformDependent.putInt(block, 7);
        int read = PlatformDependent.getInt(block);
        PlatformDependent.freeMemory(block);
        return PlatformDependent.hasUnsafe() + " " + queue.poll() + " " + read;
    }

    public static String spring() {
        try (GenericApplicationContext context = new GenericApplicationContext()) {
            context.refresh();
            return context.getEnvironment().getProperty("HOME", "homeless");
        }
    }

    public static String log4j() {
        org.apache.logging.log4j.LogManager.getLogger("harmless").error("logged");
        return "done";
    }
}

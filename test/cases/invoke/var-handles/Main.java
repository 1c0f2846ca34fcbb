// VarHandle: the access modes on fields, elements and views, and calls that must convert or fail.
import java.lang.invoke.*;
import java.nio.ByteOrder;

public class Main {
    int count;
    long total;
    CharSequence text;
    boolean flag;
    final int fixed = Integer.parseInt("4");
    static double ratio;

    static VarHandle field(String name, Class<?> type) throws Exception { return MethodHandles.lookup().findVarHandle(Main.class, name, type); }
    static Object read(VarHandle handle, Object holder) { return handle.getAcquire(holder); }

    public static void main(String[] args) throws Exception {
        VarHandle count = field("count", int.class), total = field("total", long.class), text = field("text", CharSequence.class);
        Main main = new Main();
        Show.value("int", () -> count.compareAndSet(main, 0, -5) + " " + count.compareAndSet(main, 0, 1) + " " + (int) count.getAndAdd(main, 2)
                + " " + (int) count.compareAndExchange(main, 9, 1) + " " + (int) count.getAndBitwiseAnd(main, 6) + " " + (int) count.getOpaque(main));
        Show.value("long", () -> { total.setRelease(main, 1L << 40); total.getAndAdd(main, 1L); return (long) total.compareAndExchange(main, (1L << 40) + 1, -1L) + " " + (long) total.getAndSet(main, 3L); });
        Show.value("reference", () -> text.compareAndSet(main, null, "a") + " " + text.compareAndSet(main, new String("a"), "b") + " " + (String) text.getAndSet(main, "c"));
        Show.value("converted", () -> { total.set(main, 7); count.set(main, (Object) 8); return (double) total.get(main) + " " + (long) count.get(main); });
        Show.value("one site, many handles", () -> read(text, main) + " " + read(count, main) + " " + read(field("fixed", int.class), main) + " " + read(text, main));
        Show.value("boolean and static", () -> field("flag", boolean.class).compareAndSet(main, false, true) + " "
                + (double) MethodHandles.lookup().findStaticVarHandle(Main.class, "ratio", double.class).getAndAdd(0.5) + " " + ratio);
        Show.action("wrong value", () -> text.set(main, (Object) 1));
        Show.action("wrong holder", () -> count.set((Object) "text", 1));
        Show.value("wrong result", () -> (StringBuilder) text.get(main));
        Show.failure("null holder", () -> count.set((Main) null, 1));
        Show.failure("narrowing", () -> count.set(main, 1L));
        Show.failure("too many coordinates", () -> count.set(main, 1, 1));
        Show.failure("final", () -> field("fixed", int.class).set(main, 1));
        Show.failure("exact", () -> text.withInvokeExactBehavior().set(main, "a String"));

        VarHandle ints = MethodHandles.arrayElementVarHandle(int[].class), objects = MethodHandles.arrayElementVarHandle(Object[].class);
        int[] numbers = {1, 2};
        String[] names = {"a"};
        Show.value("elements", () -> ints.compareAndSet(numbers, 1, 2, 3) + " " + (int) ints.getVolatile(numbers, 1) + " " + objects.getAndSet(names, 0, "b") + " " + names[0]);
        Show.action("past the end", () -> ints.set(numbers, 2, 0));
        Show.action("before the start", () -> ints.set(numbers, -1, 0));
        Show.failure("wrong element", () -> objects.set(names, 0, (Object) 1));
        Show.failure("wrong array", () -> ints.set((Object) new float[1], 0, 1));

        byte[] bytes = {1, 2, 3, 4, 5, 6, 7, -8, -9};
        for (ByteOrder order : new ByteOrder[] {ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN}) {
            VarHandle intView = MethodHandles.byteArrayViewVarHandle(int[].class, order);
            Show.value("view, " + order, () -> (int) intView.get(bytes, 5) + " " + (long) MethodHandles.byteArrayViewVarHandle(long[].class, order).get(bytes, 1)
                    + " " + (short) MethodHandles.byteArrayViewVarHandle(short[].class, order).get(bytes, 7));
            Show.value("written", () -> { byte[] out = new byte[5]; intView.set(out, 1, 0xFF020304); return out; });
            Show.action("view past the end", () -> intView.set(bytes, 6, 0));
        }

        Thread[] threads = new Thread[4];
        main.total = 0;
        for (int i = 0; i < threads.length; i++) (threads[i] = new Thread(() -> { for (int n = 0; n < 20000; n++) total.getAndAdd(main, 1L); })).start();
        for (Thread thread : threads) thread.join();
        Show.value("contended", () -> main.total);
    }
}

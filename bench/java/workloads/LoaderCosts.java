/** HotSpot's side of two measurements that embedding.cpp makes, warm. Prints nanoseconds for each. */
public final class LoaderCosts {
    private static final class OneClassLoader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass("bench.Plugin", bytes, 0, bytes.length);
        }
    }

    private interface Work {
        int run() throws Exception;
    }

    public static void main(String[] args) throws Exception {
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        byte[] bytes = loader.getResourceAsStream("bench/Plugin.class").readAllBytes();
        report("loadClass", 1_000_000, () -> loader.loadClass("bench.Plugin").getModifiers());
        report("newLoader", 2_000, () -> (Integer) new OneClassLoader().define(bytes).getMethod("answer").invoke(null));
    }

    private static void report(String name, int times, Work work) throws Exception {
        long best = Long.MAX_VALUE;
        for (int round = 0; round < 8; round++) {
            long start = System.nanoTime();
            for (int i = 0; i < times; i++) {
                if (work.run() == 0) {
                    throw new AssertionError(name);
                }
            }
            best = Math.min(best, System.nanoTime() - start);
        }
        System.out.println(name + "\t" + (double) best / times);
    }
}

/** See corners_test.cpp. */
public class Corners {
    private static final Object ARRAY = new int[] {1, 2, 3, 4};
    private static final RuntimeException FAILURE = new RuntimeException();
    private static int sum;
    public static int turns;

    private static boolean test(Object type, boolean isClass) {
        return isClass && ((Class<?>) type).isInstance("text");
    }

    public static boolean testAgainstArray(boolean isClass) {
        return test(ARRAY, isClass);
    }

    public static void testAgainstBoth(int times) {
        for (int i = 0; i < times; i++) {
            if (test(String.class, true) || i < 0) sum++;
            if (testAgainstArray(i < 0)) sum++;
        }
    }

    private synchronized void descendLocked() {
        try {
            new Corners().descendLocked();
        } catch (StackOverflowError expected) {
            sum++;
        }
    }

    /** Returning from a synchronized method that has not been locked throws. */
    public static void overflow() {
        new Corners().descendLocked();
    }

    /** A plug-in has its own System.out, so each read of that is left to the interpreter. */
    public static boolean leaveAndEnter(int outerTimes, int innerTimes) {
        while (true) {
            Object out = System.out;
            int left = innerTimes;
            while (left > 0) left--;
            if (--outerTimes < 0) return out != null;
            turns++;
        }
    }

    /** It is inlined, and is a good deal of work for that. */
    private static void work() {
        sum = ((((sum * 3 + 1) * 5 + 1) * 7 + 1) * 9 + 1) * 11 + 1;
        sum = ((((sum * 3 + 1) * 5 + 1) * 7 + 1) * 9 + 1) * 11 + 1;
    }

    /** It is not inlined, as it has a receiver of many classes. */
    private interface Step {
        void take();
    }

    private static final Step[] STEPS = {() -> sum++, () -> sum--, () -> sum += 2, () -> { throw FAILURE; }};

    /** Takes the long path `calmTimes` times, and then the short one, after which the step throws. */
    public static void forkAndThrow(int times, int calmTimes) {
        for (int i = 0; i < times; i++) {
            try {
                int step;
                if (i < calmTimes) {
                    work(); work(); work(); work(); work(); work();
                    step = i % 3;
                } else {
                    step = 3;
                }
                STEPS[step].take();
            } catch (RuntimeException expected) {
                sum = 0;
            }
        }
    }
}

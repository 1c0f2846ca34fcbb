import java.lang.StackWalker.Option;
import java.util.*;
import java.util.stream.*;

public class Main {
    static class Failure extends RuntimeException {
        Failure() {
            super("made");
        }
    }

    static class Callee {
        static Class<?> caller() {
            return StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).getCallerClass();
        }
    }

    public static String names() {
        return StackWalker.getInstance().walk(s -> s.map(f -> f.getMethodName()).collect(Collectors.joining(" ")));
    }

    static int recurse(int depth) {
        return recurse(depth + 1) + 1;
    }

    public static void main(String[] args) throws Exception {
        Runnable lambda = () -> System.out.println(Arrays.toString(new Failure().getStackTrace()).replaceAll("\\$\\d", ""));
        lambda.run();
        try {
            Objects.requireNonNull(null);
        } catch (NullPointerException e) {
            StackTraceElement top = e.getStackTrace()[0];
            System.out.println(top.toString().replaceAll("[0-9]", "") + " " + top.getClassLoaderName());
            System.out.println(e.getStackTrace()[1].getClassLoaderName());
        }
        try {
            System.arraycopy(args, 0, args, 0, 1);
        } catch (IndexOutOfBoundsException e) {
            System.out.println(e.getStackTrace()[0]);
        }
        try {
            int[] none = {};
            none[0]++;
        } catch (ArrayIndexOutOfBoundsException e) {
            e.addSuppressed(new Failure());
            new Exception("outer", e).printStackTrace(System.out);
        }
        try {
            recurse(0);
        } catch (StackOverflowError e) {
            System.out.println(e.getStackTrace().length + " " + e.getStackTrace()[0].getMethodName());
        }

        System.out.println(Main.class.getMethod("names").invoke(null));
        System.out.println(Callee.caller());
        StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).forEach(frame -> System.out.println(
                frame + " " + frame.getDeclaringClass() + " " + frame.getMethodType() + " " + frame.getDescriptor()));
        try {
            StackWalker.getInstance().forEach(frame -> frame.getDeclaringClass());
        } catch (UnsupportedOperationException e) {
            System.out.println(e.getMessage());
        }
        try {
            StackWalker.getInstance().walk(s -> s).count();
        } catch (IllegalStateException e) {
            System.out.println("the stream ends with the walk");
        }
    }
}

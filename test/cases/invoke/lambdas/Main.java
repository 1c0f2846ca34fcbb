// LambdaMetafactory: captures, conversions, bridges and every kind of target.
import java.util.*;
import java.util.function.*;

public class Main extends ArrayList<String> {
    interface Source<T> { T get(); }
    interface TextSource { String get(); }
    interface Both extends Source<String>, TextSource {}
    interface Tracked {
        Object MARK = say("Tracked initialized");
        void run();
        default Supplier<String> viaPrivate() { return () -> secret(); }
        private String secret() { return "private interface method"; }
    }
    interface Widening { double apply(byte b, Character c, int i, Integer boxed); }

    static Object say(String text) { System.out.println(text); return text; }
    static long sum(long a, int b, float c, double d) { return (long) (a + b + c + d); }
    @SuppressWarnings("unchecked") static <T> T pretend(Object object) { return (T) object; }
    static Runnable constant() { return () -> {}; }
    private String own() { return "private method"; }

    void inherited() {
        Supplier<String> own = this::own, parent = super::toString;
        BiConsumer<Integer, Integer> guarded = this::removeRange;
        addAll(List.of("a", "b"));
        guarded.accept(0, 1);
        Show.value("private, super, protected", () -> own.get() + " " + parent.get());
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) {
        boolean z = args.length == 0; byte b = -1; long j = (long) args.length - 5; double d = j / 2.0; char c = (char) (j + 102);
        Show.value("captures", () -> z + " " + b + " " + j + " " + d + " " + c + " " + args.length);
        Show.value("one instance without captures", () -> constant() == constant());
        Show.value("widening and unboxing", () -> ((Widening) Main::sum).apply(b, 'a', 3, 4));
        Show.value("boxing", () -> ((Function<String, Object>) String::length).apply("abc"));
        Show.value("generic result as a number", () -> ((ToLongFunction<Object>) Main::<Integer>pretend).applyAsLong(5));
        Show.failure("unboxing null", () -> ((Function<Integer, String>) Integer::toHexString).apply(null));
        Show.failure("wrong argument", () -> ((Function) (Function<String, Integer>) String::length).apply(1));
        Show.action("result dropped", () -> ((Runnable) System::nanoTime).run());
        Show.value("constructors", () -> new Object[] {((Function<String, StringBuilder>) StringBuilder::new).apply("a"), ((IntFunction<int[]>) int[]::new).apply(1)});
        Show.value("method of Object on an interface", () -> ((Function<Comparable<?>, String>) Comparable::toString).apply(7));
        Both both = () -> "both";
        Show.value("bridges", () -> ((Source<?>) both).get() + " " + ((TextSource) both).get());
        Tracked tracked = () -> {};
        Show.value("in an interface", () -> tracked.viaPrivate().get());
        new Main().inherited();
        Class<?> type = both.getClass();
        Show.value("its class", () -> List.of(type.getName().startsWith("Main$$Lambda"), type.isHidden(), type.isSynthetic(), type.getNestHost(),
                List.of(type.getInterfaces()), type.getProtectionDomain() == Main.class.getProtectionDomain()));
        Show.value("frames", () -> ((Supplier<String>) () -> new Throwable().getStackTrace()[1].getClassName()).get());
        Show.value("streams", () -> List.of("bb", "a", "ccc").stream().sorted(Comparator.comparing(String::length).reversed()).mapToInt(String::length).boxed().toList());
    }
}

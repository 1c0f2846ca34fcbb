// Method handles: every kind of lookup, its failures, and the combinators.
import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;
import java.util.function.IntSupplier;

public class Main extends AbstractList<String> {
    interface Named { default String name() { return "default"; } private String own() { return "own"; } }
    static class Thing implements Named { long size = 3; static double ratio = 0.5; final int id = 1; Thing() {} Thing(long size) { this.size = size; } }
    abstract static class Half implements IntSupplier {}

    @Override public String get(int index) { return "item"; }
    @Override public int size() { return 1; }
    @Override public String toString() { return "own text"; }
    static int divide(int a, int b) { return a / b; }
    static boolean isNegative(int a) { return a < 0; }
    static int step(int sum, int index) { return sum + index; }
    static String cleanUp(Throwable thrown, String result) { return result + " cleaned"; }
    static String mix(byte b, long j, float f, double d, boolean z) { return b + " " + j + " " + f + " " + d + " " + z; }

    public static void main(String[] args) throws Throwable {
        Lookup lookup = lookup();
        MethodHandle divide = lookup.findStatic(Main.class, "divide", methodType(int.class, int.class, int.class));
        MethodHandle concat = lookup.findVirtual(String.class, "concat", methodType(String.class, String.class));
        MethodHandle size = lookup.findVirtual(List.class, "size", methodType(int.class));
        MethodHandle mix = lookup.unreflect(Main.class.getDeclaredMethod("mix", byte.class, long.class, float.class, double.class, boolean.class));
        Thing thing = (Thing) lookup.findConstructor(Thing.class, methodType(void.class, long.class)).invokeExact(8L);
        Show.value("static, virtual, interface", () -> (int) divide.invokeExact(7, 2) + " " + (String) concat.invokeExact("a", "b") + " " + size.invoke(new Main()));
        Show.value("all widths", () -> (String) mix.invokeExact((byte) -1, -2L, 3f, 4.0, true) + ", " + mix.invokeWithArguments((byte) 1, 2, 3, 4, false));
        Show.value("special", () -> lookup.findSpecial(AbstractList.class, "toString", methodType(String.class), Main.class).invoke(new Main()));
        Show.value("default through a class", () -> lookup.findVirtual(Thing.class, "name", methodType(String.class)).invoke(thing));
        Show.value("abstract through a class", () -> lookup.findVirtual(Half.class, "getAsInt", methodType(int.class)).invoke(new Half() { public int getAsInt() { return 4; } }));
        Show.value("private of an interface", () -> lookup.findVirtual(Named.class, "own", methodType(String.class)).invoke(thing));
        Show.value("Object's through an interface", () -> lookup.findVirtual(Named.class, "equals", methodType(boolean.class, Object.class)).invoke(thing, thing));
        Show.value("array clone", () -> publicLookup().findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[] {1}));
        Show.value("fields", () -> {
            lookup.findSetter(Thing.class, "size", long.class).invoke(thing, 9);
            lookup.unreflectSetter(Thing.class.getDeclaredField("ratio")).invoke(1.5);
            return lookup.findGetter(Thing.class, "size", long.class).invoke(thing) + " " + lookup.findStaticGetter(Thing.class, "ratio", double.class).invoke();
        });
        Show.value("caller sensitive", () -> lookup.findStatic(Class.class, "forName", methodType(Class.class, String.class)).invoke("Main$Thing"));
        Show.value("revealed", () -> lookup.revealDirect(size) + " " + lookup.revealDirect(concat) + " " + reflectAs(java.lang.reflect.Method.class, divide));

        Show.failure("no such method", () -> lookup.findStatic(Main.class, "divide", methodType(int.class)));
        Show.failure("no such field", () -> lookup.findGetter(Thing.class, "size", int.class));
        Show.failure("no such constructor", () -> lookup.findConstructor(Integer.class, methodType(void.class)));
        Show.failure("not static", () -> lookup.findStatic(Main.class, "size", methodType(int.class)));
        Show.failure("field not static", () -> lookup.findStaticGetter(Thing.class, "size", long.class));
        Show.failure("private", () -> lookup.findVirtual(ArrayList.class, "grow", methodType(Object[].class)));
        Show.failure("final", () -> lookup.findSetter(Thing.class, "id", int.class));
        Show.failure("inexact", () -> { long wrong = (long) divide.invokeExact(1, 1); });
        Show.failure("wrong class", () -> concat.invoke((Object) 1, "b"));
        Show.failure("null receiver", () -> size.invoke(null));
        Show.failure("null handle", () -> ((MethodHandle) null).invoke());

        Show.value("bound and permuted", () -> concat.bindTo("a").invoke("b") + " " + insertArguments(divide, 1, 2).invoke(9) + " " + permuteArguments(divide, divide.type(), 1, 0).invoke(2, 8));
        Show.value("filtered and folded", () -> filterArguments(divide, 1, size).invoke(5, List.of(1, 2)) + " " + foldArguments(concat, concat.bindTo("<")).invoke("x"));
        Show.value("spread and collected", () -> divide.asSpreader(int[].class, 2).invoke(new int[] {6, 3}) + " " + lookup.findStatic(Arrays.class, "asList", methodType(List.class, Object[].class)).invoke(1, "b"));
        Show.value("guarded", () -> guardWithTest(lookup.findStatic(Main.class, "isNegative", methodType(boolean.class, int.class)), empty(divide.type()), divide).invoke(-4, 2));
        Show.value("caught", () -> catchException(divide, ArithmeticException.class, dropArguments(constant(int.class, -1), 0, Exception.class)).invoke(1, 0));
        Show.value("finally", () -> tryFinally(concat, lookup.findStatic(Main.class, "cleanUp", methodType(String.class, Throwable.class, String.class))).invoke("a", "b"));
        Show.value("loop", () -> countedLoop(constant(int.class, 5), null, lookup.findStatic(Main.class, "step", divide.type())).invoke());
        Show.value("invoker", () -> exactInvoker(divide.type()).invoke(divide, 8, 2) + " " + arrayElementGetter(long[].class).invoke(new long[] {5}, 0));
        Show.value("as an interface", () -> MethodHandleProxies.asInterfaceInstance(IntSupplier.class, constant(int.class, 6)).getAsInt());
        Show.value("past customization", () -> { int total = 0; for (int i = 0; i < 1000; i++) total += (int) divide.invokeExact(i, 100); return total; });
    }
}

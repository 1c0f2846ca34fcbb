// Proxy: boxing, exceptions, default methods, and interfaces that are not public.
import java.io.IOException;
import java.lang.reflect.*;
import java.util.Arrays;
import java.util.function.Supplier;

public class Main {
    interface Store {
        long put(int key, double value, String... tags);
        void load() throws IOException;
        void save();
        default String describe() { return "store " + put(1, 2); }
    }

    public static void main(String[] args) {
        Store store = (Store) Proxy.newProxyInstance(Main.class.getClassLoader(), new Class<?>[] {Store.class, Supplier.class},
                (proxy, method, arguments) -> {
                    if (method.isDefault()) return InvocationHandler.invokeDefault(proxy, method, arguments);
                    System.out.println(method.getName() + Arrays.deepToString(arguments));
                    if (method.getReturnType() == void.class) throw new IOException("disk");
                    return 7L;
                });
        Show.value("boxed", () -> store.put(3, 0.5, "a", "b"));
        Show.value("second interface", () -> ((Supplier<?>) store).get());
        Show.action("declared", store::load);
        Show.action("undeclared", store::save);
        Show.value("default", store::describe);
        Show.failure("wrong result", store::hashCode);
        Show.value("class", () -> Proxy.isProxyClass(store.getClass()) + " '" + store.getClass().getPackageName() + "'");
        Show.value("in a dynamic module", () -> Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (p, m, a) -> null).getClass().getModule().isNamed());
    }
}

// JVMS 4.7.6 to 4.7.9, 4.7.24 and 4.7.28 to 4.7.31, as reflection shows them.
import java.io.IOException;
import java.lang.reflect.*;
import java.util.*;

public class Main {
    private abstract static class Table<K extends Comparable<K>, V> extends AbstractMap<K, List<V>> implements Cloneable {
        protected transient Map<? super K, V[]> rows;
        public synchronized <E extends IOException> V find(final K key, long... more) throws E, InterruptedException { return null; }
    }
    sealed interface Shape permits Circle, Square {}
    final class Circle implements Shape {}
    non-sealed static class Square implements Shape {}

    static Object sorted(Object[] items) { return new TreeSet<>(Arrays.stream(items).map(Object::toString).toList()); }

    public static void main(String[] args) throws Exception {
        class Local {}
        Class<?> anonymous = new Object() {}.getClass();
        Method find = Table.class.getMethod("find", Comparable.class, long[].class);
        Show.value("class", () -> Table.class.toGenericString());
        Show.value("supertypes", () -> new Object[] {Table.class.getGenericSuperclass(), Table.class.getGenericInterfaces()});
        Show.value("bounds", () -> Table.class.getTypeParameters()[0].getBounds());
        Show.value("field", () -> Table.class.getDeclaredField("rows").toGenericString());
        Show.value("method", () -> find.toGenericString());
        Show.value("parameters", () -> find.getParameters());
        for (Class<?> type : List.of(Table.class, Circle.class, Local.class, anonymous, Table[][].class, int.class, Shape.class)) {
            Show.value(type.getName(), () -> Arrays.asList(type.getSimpleName(), type.getCanonicalName(),
                    Modifier.toString(type.getModifiers()), type.getDeclaringClass(), type.getEnclosingClass(),
                    type.getEnclosingMethod(), type.getNestHost(), type.getSuperclass(), List.of(type.getInterfaces())));
        }
        Show.value("declared classes", () -> sorted(Main.class.getDeclaredClasses()));
        Show.value("nest", () -> sorted(Local.class.getNestMembers()));
        Show.value("permitted", () -> new Object[] {Shape.class.getPermittedSubclasses(), Square.class.getPermittedSubclasses()});
        Show.value("members of an array", () -> String[].class.getDeclaredMethods().length + int[].class.getFields().length);
        Show.value("assignable", () -> List.of(Object.class.isAssignableFrom(int.class), Object.class.isAssignableFrom(Shape.class),
                Object[].class.isAssignableFrom(Shape[].class), long.class.isAssignableFrom(int.class)));
    }
}

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;

/** Calls the methods of a class with simple arguments of whatever types they take. */
public class Driver {
    private static final Map<Class<?>, Object> SAMPLES = Map.of(
            boolean.class, true, byte.class, (byte) 3, char.class, 'a', short.class, (short) 5, int.class, 2,
            long.class, 7L, float.class, 1.5f, double.class, 2.5, String.class, "Text 12", Object.class, "object");

    private final Class<?> type;
    private final Method[] methods;
    private Object instance;

    public Driver(Class<?> type) {
        this.type = type;
        this.methods = type.getDeclaredMethods();
    }

    public int methods() {
        return methods.length;
    }

    public void call(int index) throws ReflectiveOperationException {
        Method method = methods[index];
        if (instance == null && !Modifier.isStatic(method.getModifiers())) {
            Constructor<?> constructor = type.getDeclaredConstructors()[0];
            constructor.setAccessible(true);
            instance = constructor.newInstance(samplesOf(constructor.getParameterTypes()));
        }
        method.setAccessible(true);
        method.invoke(instance, samplesOf(method.getParameterTypes()));
    }

    private static Object[] samplesOf(Class<?>[] types) {
        Object[] samples = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            samples[i] = types[i].isArray() ? Array.newInstance(types[i].getComponentType(), 4) : SAMPLES.get(types[i]);
        }
        return samples;
    }
}

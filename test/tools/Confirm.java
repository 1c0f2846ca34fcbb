import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Has HotSpot resolve what `classload check` has found fault with. For each line `title TAB users TAB item` of standard
 * input, it prints the simple name of the error that HotSpot gives, or "ok".
 *
 * Run with --add-opens java.base/java.lang.invoke=ALL-UNNAMED, and --add-exports java.base/jdk.internal.misc=ALL-UNNAMED.
 */
public final class Confirm {
    public static void main(String[] args) throws Exception {
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).lines().forEach(line -> {
            String[] cells = line.split("\t");
            try {
                resolve(cells[0], cells[1], cells[2]);
                System.out.println("ok");
            } catch (Throwable error) {
                System.out.println(error.getClass().getSimpleName());
            }
        });
    }

    private static Class<?> load(String name) {
        try {
            return Class.forName(name, false, ClassLoader.getSystemClassLoader());
        } catch (ClassNotFoundException missing) {
            throw new NoClassDefFoundError(name);
        }
    }

    private static void resolve(String title, String users, String item) throws Throwable {
        switch (title) {
            case "NoSuchMethodError" -> method(item);
            case "NoSuchFieldError" -> field(item);
            case "AbstractMethodError" -> {
                for (String user : users.split(",")) {
                    try {
                        callOnNewInstance(load(user), method(item));
                    } catch (Exception implemented) {
                        // This class lacks another method of the finding.
                    }
                }
            }
            case "IllegalAccessError" -> access(load(users.split(",")[0]), item);
            case "ReflectionFailure" -> reflect(item);
            case "ServiceConfigurationError" ->
                    ServiceLoader.load(load(users.split(",")[0].replace("META-INF/services/", ""))).forEach(provider -> {});
            case "NoSuchFieldException" -> ownerOf(item).getDeclaredField(item.substring(item.lastIndexOf('.') + 1));
            case "NoSuchMethodException" -> declaredMembers(item).findAny().orElseThrow(NoSuchMethodException::new);
            case "InaccessibleObjectException" -> declaredMembers(item).forEach(member -> member.setAccessible(true));
            default -> load(item).getDeclaredConstructors(); // which links it
        }
    }

    private static final class ReflectionFailure extends Exception {}

    /** Asks for all that reflection tells of a class's declarations. */
    private static void reflect(String className) throws ReflectionFailure {
        try {
            Class<?> type = load(className);
            type.getDeclaredClasses();
            type.getEnclosingClass();
            List<AnnotatedElement> annotated = new ArrayList<>(List.of(type));
            List<Type> types = new ArrayList<>(Arrays.asList(type.getGenericInterfaces()));
            types.add(type.getGenericSuperclass());
            types.addAll(Arrays.asList(type.getTypeParameters()));
            for (Field field : type.getDeclaredFields()) {
                annotated.add(field);
                types.add(field.getGenericType());
            }
            for (Executable each : executablesOf(type).toList()) {
                annotated.add(each);
                annotated.addAll(Arrays.asList(each.getParameters()));
                Stream.of(each.getTypeParameters(), each.getGenericParameterTypes(), each.getGenericExceptionTypes())
                        .forEach(some -> types.addAll(Arrays.asList(some)));
                if (each instanceof Method method) {
                    types.add(method.getGenericReturnType());
                    method.getDefaultValue();
                }
            }
            for (Type each : types) {
                Arrays.toString(each instanceof TypeVariable<?> variable ? variable.getBounds() : new Type[] {each});
            }
            for (AnnotatedElement element : annotated) {
                for (Annotation annotation : element.getDeclaredAnnotations()) {
                    readValues(annotation);
                }
            }
        } catch (Throwable failure) {
            throw new ReflectionFailure();
        }
    }

    private static void readValues(Annotation annotation) throws Throwable {
        for (Method element : annotation.annotationType().getDeclaredMethods()) {
            if (Modifier.isAbstract(element.getModifiers())) {
                Proxy.getInvocationHandler(annotation).invoke(annotation, element, null);
            }
        }
    }

    private static Stream<Executable> executablesOf(Class<?> type) {
        return Stream.concat(Arrays.stream(type.getDeclaredMethods()), Arrays.stream(type.getDeclaredConstructors()));
    }

    /** For an item without parameters, such as "a.B.c" or "a.B.<init>". */
    private static Stream<AccessibleObject> declaredMembers(String item) {
        Class<?> owner = ownerOf(item);
        return Stream.concat(
                Arrays.stream(owner.getDeclaredFields()).filter(field -> item.endsWith("." + field.getName())),
                executablesOf(owner).filter(each -> item.endsWith("." + (each instanceof Method ? each.getName() : "<init>"))));
    }

    private static Class<?> ownerOf(String member) {
        return load(member.substring(0, member.split("\\(")[0].lastIndexOf('.')));
    }

    private static String signatureOf(Executable method) {
        return Arrays.stream(method.getParameterTypes())
                .map(type -> type.getTypeName().replaceAll(".*\\.", ""))
                .collect(Collectors.joining(", ", (method instanceof Method ? method.getName() : "<init>") + "(", ")"));
    }

    private static Executable method(String item) {
        List<Executable> all = new ArrayList<>();
        Class<?> owner = ownerOf(item);
        all.addAll(Arrays.asList(owner.getDeclaredConstructors()));
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            all.addAll(Arrays.asList(type.getDeclaredMethods()));
        }
        all.addAll(Arrays.asList(owner.getMethods()));
        return all.stream().filter(each -> item.endsWith("." + signatureOf(each))).findFirst().orElseThrow(NoSuchMethodError::new);
    }

    private static Field field(String item) {
        for (Class<?> type = ownerOf(item); type != null; type = type.getSuperclass()) {
            for (Field each : type.getDeclaredFields()) {
                if (item.endsWith("." + each.getName())) {
                    return each;
                }
            }
        }
        throw new NoSuchFieldError(item);
    }

    private static void callOnNewInstance(Class<?> type, Executable method) throws Throwable {
        Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
        Object instance = unsafe.getMethod("allocateInstance", Class.class).invoke(unsafe.getMethod("getUnsafe").invoke(null), type);
        MethodHandle call = trustedLookup().unreflect((Method) method).bindTo(instance);
        while (call.type().parameterCount() > 0) {
            call = MethodHandles.collectArguments(call, 0, MethodHandles.zero(call.type().parameterType(0)));
        }
        call.invoke();
    }

    private static void access(Class<?> user, String item) throws Throwable {
        try {
            MethodHandles.privateLookupIn(user, MethodHandles.lookup()).accessClass(load(item));
        } catch (IllegalAccessException denied) {
            throw new IllegalAccessError(item);
        }
    }

    private static MethodHandles.Lookup trustedLookup() throws ReflectiveOperationException {
        Field lookup = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
        lookup.setAccessible(true);
        return (MethodHandles.Lookup) lookup.get(null);
    }
}

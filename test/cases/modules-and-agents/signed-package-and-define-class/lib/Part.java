package lib;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Proxy;

public class Part {
    interface Hidden {}

    public static Class<?> define(byte[] file) throws Exception {
        return MethodHandles.lookup().defineClass(file);
    }

    public static Runnable lambda() {
        return () -> {};
    }

    public static Object proxy() {
        return Proxy.newProxyInstance(Part.class.getClassLoader(), new Class<?>[] {Hidden.class}, (p, m, a) -> null);
    }
}

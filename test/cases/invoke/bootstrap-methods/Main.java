// JVMS 5.4.3.5 and 5.4.3.6: call sites and constants that javac does not write, valid and not.
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.*;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.function.Consumer;
import org.objectweb.asm.*;

public class Main {
    static MutableCallSite mutable;
    static int bootstraps, classes;

    static CallSite describe(Lookup lookup, String name, MethodType type, Object... arguments) {
        bootstraps++;
        return new ConstantCallSite(MethodHandles.constant(Object.class, name + type + Arrays.toString(arguments)));
    }
    static CallSite changing(Lookup lookup, String name, MethodType type) { return mutable = new MutableCallSite(MethodHandles.constant(Object.class, "first")); }
    static CallSite wrongType(Lookup lookup, String name, MethodType type) { return new ConstantCallSite(MethodHandles.zero(int.class)); }
    static CallSite throwing(Lookup lookup, String name, MethodType type) throws Throwable {
        bootstraps++;
        throw name.equals("error") ? new AssertionError(name) : new Exception(name);
    }
    static long twice(Lookup lookup, String name, Class<?> type, long value) { bootstraps++; return 2 * value; }
    static Object nothing(Lookup lookup, String name, Class<?> type) { return null; }
    static String greet(String name) { return "hello " + name; }

    static Handle handle(Class<?> owner, String name) {
        var method = Arrays.stream(owner.getDeclaredMethods()).filter(m -> m.getName().equals(name)).findFirst().get();
        return new Handle(H_INVOKESTATIC, Type.getInternalName(owner), name, Type.getMethodDescriptor(method), false);
    }
    static Handle own(String name) { return handle(Main.class, name); }

    /** A step that runs `body` in a class of its own, and gives the reference that it leaves. */
    static Show.Step compile(Consumer<MethodVisitor> body) throws Exception {
        ClassWriter out = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        out.visit(V17, ACC_PUBLIC, "Made" + ++classes, null, "java/lang/Object", null);
        MethodVisitor code = out.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "()Ljava/lang/Object;", null, null);
        body.accept(code);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
        var run = MethodHandles.lookup().defineClass(out.toByteArray()).getMethod("run");
        return () -> { try { return run.invoke(null); } catch (InvocationTargetException e) { throw e.getCause(); } };
    }
    static Show.Step site(String name, String type, Handle bootstrap, Object... arguments) throws Exception {
        return compile(code -> code.visitInvokeDynamicInsn(name, type, bootstrap, arguments));
    }
    static Show.Step constant(Object value) throws Exception { return compile(code -> code.visitLdcInsn(value)); }

    public static void main(String[] args) throws Throwable {
        String object = "()Ljava/lang/Object;";
        ConstantDynamic twelve = new ConstantDynamic("n", "J", own("twice"), new ConstantDynamic("n", "J", own("twice"), 3L));
        Show.Step described = site("name", object, own("describe"), 1, 2L, 3f, 4.0, "five", Type.getType(int[].class), Type.getType("(J)V"), own("greet"), twelve);
        Show.value("static arguments", described);
        Show.value("linked once", () -> described.run() != null ? bootstraps : -1);
        Show.Step changing = site("name", object, own("changing"));
        Show.value("mutable", changing);
        mutable.setTarget(MethodHandles.constant(Object.class, "second"));
        Show.value("retargeted", changing);
        Show.failure("site of the wrong type", site("name", object, own("wrongType"))::run);
        Show.value("an error passes", site("error", object, own("throwing")));
        Show.Step failing = site("exception", object, own("throwing"));
        Show.value("an exception is wrapped", failing);
        Show.value("and remembered", () -> { int before = bootstraps; try { return failing.run(); } catch (BootstrapMethodError e) { return bootstraps - before; } });
        Show.failure("no such bootstrap method", site("name", object, new Handle(H_INVOKESTATIC, "Main", "absent", object, false))::run);
        Show.failure("no such class in the type", site("name", "()LAbsent;", own("describe"))::run);

        Show.value("null constant", constant(new ConstantDynamic("n", "Ljava/lang/String;", own("nothing"))));
        Show.failure("constant of the wrong type", constant(new ConstantDynamic("n", "Ljava/lang/String;", own("twice"), 1L))::run);
        Show.value("the JDK's constant", constant(new ConstantDynamic("NEW", "Ljava/lang/Thread$State;", handle(ConstantBootstraps.class, "enumConstant"))));
        Show.value("handle constant", () -> ((MethodHandle) constant(own("greet")).run()).invoke("you"));
        Show.value("field handle constant", () -> ((MethodHandle) constant(new Handle(H_GETSTATIC, "java/lang/Integer", "SIZE", "I", false)).run()).invoke());
        Show.failure("handle of the wrong kind", constant(new Handle(H_INVOKEVIRTUAL, "Main", "greet", own("greet").getDesc(), false))::run);
        Show.failure("handle of no field", constant(new Handle(H_GETSTATIC, "Main", "absent", "I", false))::run);
        Show.failure("type that is not accessible", constant(Type.getType("(Ljava/lang/AbstractStringBuilder;)V"))::run);

        Handle concat = handle(StringConcatFactory.class, "makeConcatWithConstants"), lambda = handle(LambdaMetafactory.class, "metafactory");
        Show.value("concatenation of a number constant", site("name", "()Ljava/lang/String;", concat, "<\2>", 5));
        Show.failure("recipe with too many arguments", site("name", "()Ljava/lang/String;", concat, "\1")::run);
        Show.failure("recipe with too few constants", site("name", "()Ljava/lang/String;", concat, "\2")::run);
        Type function = Type.getType("(Ljava/lang/Object;)Ljava/lang/Object;");
        Show.failure("lambda with the wrong argument", site("apply", "()Ljava/util/function/Function;", lambda, function, own("greet"), function)::run);
        Show.failure("lambda of the wrong arity", site("run", "()Ljava/lang/Runnable;", lambda, Type.getType("()V"), own("greet"), Type.getType("()V"))::run);
        Show.failure("lambda of no interface", site("apply", object, lambda, function, own("greet"), Type.getType(own("greet").getDesc()))::run);
    }
}

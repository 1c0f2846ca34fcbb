// JVMS 4.7.16 to 4.7.22: annotations on classes, members, parameters and types, with values of every kind.
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

enum Level { LOW, HIGH }
@Retention(RetentionPolicy.RUNTIME) @Repeatable(Tags.class) @interface Tag { String value(); }
@Retention(RetentionPolicy.RUNTIME) @interface Tags { Tag[] value(); }
@Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE) @interface Use { int value(); }
@interface Invisible {}
@Retention(RetentionPolicy.RUNTIME) @Inherited @interface All {
    byte b() default -1;
    char c() default '€';
    long j() default 1L << 40;
    float f() default 0.5f;
    double d() default 1e100;
    boolean z() default true;
    Class<?> type() default void.class;
    Level level() default Level.LOW;
    int[] numbers() default {};
    Tag tag() default @Tag("default");
}

public class Main {
    @All(j = 7, type = String[].class, level = Level.HIGH, numbers = {1, 2}) @Invisible
    static class Base {}
    @Tag("a") @Tag("b")
    static class Derived extends @Use(1) Base {
        @Tag("field") List<@Use(2) String> names;
        @Tag("constructor") Derived(@Tag("size") int size) {}
        @Tag("method") @Use(3) String find(int plain, @Tag("key") @Use(4) String key) { return null; }
    }

    public static void main(String[] args) throws Exception {
        All all = Derived.class.getAnnotation(All.class);
        Show.value("inherited", () -> List.of(all.b(), (int) all.c(), all.j(), all.f(), all.d(), all.z(), all.type(), all.level()));
        Show.value("array and nested", () -> new Object[] {all.numbers(), all.tag().value()});
        Show.value("only the visible", () -> Base.class.getAnnotations().length);
        Show.value("repeated", () -> Derived.class.getAnnotationsByType(Tag.class));
        Show.value("equal by value", () -> all.tag().equals(All.class.getMethod("tag").getDefaultValue()));
        Field field = Derived.class.getDeclaredField("names");
        Method method = Derived.class.getDeclaredMethod("find", int.class, String.class);
        Constructor<?> constructor = Derived.class.getDeclaredConstructor(int.class);
        Show.value("members", () -> new Object[] {field.getAnnotations(), method.getAnnotations(), constructor.getAnnotations()});
        Show.value("parameters", () -> new Object[] {method.getParameterAnnotations(), constructor.getParameterAnnotations()});
        Show.value("superclass type", () -> Derived.class.getAnnotatedSuperclass());
        Show.value("field type", () -> field.getAnnotatedType());
        Show.value("method types", () -> new Object[] {method.getAnnotatedReturnType(), method.getAnnotatedParameterTypes()});
        Show.value("of the JDK", () -> Runnable.class.getAnnotations());
        Show.value("arrays and primitives", () -> int[].class.getAnnotations().length + int.class.getAnnotations().length);
    }
}

package lib;

import java.lang.annotation.*;

@Retention(RetentionPolicy.RUNTIME)
@Inherited
public @interface Tag {
  enum Color { RED, GREEN }

  @Repeatable(Notes.class)
  @interface Note { String value(); }

  @interface Notes { Note[] value(); }

  @Retention(RetentionPolicy.RUNTIME)
  @Target({ElementType.TYPE_USE, ElementType.TYPE_PARAMETER})
  @interface OnType { Class<?> value() default Color.class; }

  boolean z() default false;
  byte b() default 0;
  char c() default 'a';
  short s() default 0;
  int i() default 7;
  long j() default 0;
  float f() default 0;
  double d() default 0;
  String text() default "";
  Color color() default Color.GREEN;
  Class<?>[] types() default {};
  Note note() default @Note("none");
}

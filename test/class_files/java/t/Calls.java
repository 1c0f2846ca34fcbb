package t;

import java.util.*;
import java.util.function.*;

public class Calls {
  @Override public String toString() { return super.toString().substring(0, 7); }

  public static void main(String[] arguments) {
    LongSupplier clock = System::currentTimeMillis;
    System.out.println(System.currentTimeMillis() + " " + clock.getAsLong());

    List<Object> list = new ArrayList<>();
    list.add("call");
    Consumer<Object> bound = list::add;
    bound.accept("bound");
    BiConsumer<List<Object>, Object> unbound = List::add;
    unbound.accept(list, "unbound");
    System.out.println(list);

    Supplier<String> ofSubclass = new Random()::toString;
    System.out.println(ofSubclass.get() + " " + new Calls());
  }
}

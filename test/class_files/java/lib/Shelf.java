package lib;

import java.io.*;
import java.util.*;
import java.util.function.*;
import lib.Tag.*;
import lib.sub.Item;

/** Names its own packages in every place that a class file has for a name. */
@Tag(z = true, b = -1, c = 'é', s = 2, i = 3, j = 4, f = 5.5f, d = 6.5, text = "\0😀", color = Color.RED,
    types = {int[].class, void.class, Item.class}, note = @Note("lib.sub.Item"))
@Note("one") @Note("two")
public class Shelf<@OnType L extends Item & Comparable<L>, Llib> extends AbstractList<@OnType L> implements Serializable {
  public static final long SIZE = 1L << 40;
  public static final String NAME = "lib.Shelf";
  /** The string and the name of this field are one constant. */
  static String lib = "lib";
  @Tag protected Shelf<L, Item[]>.Part<Item> part;

  public class Part<T> {}
  private static class Hidden {}
  public sealed interface Shape permits Box {}
  public record Box(@Tag(i = 9) List<@OnType Item> items, int count) implements Shape {}

  @Override public L get(int index) { return null; }
  @Override public int size() { return 0; }

  @Deprecated
  native <T extends Item> T find(@Tag(i = 1) @Note("key") T key, int plain) throws IOException, IllegalStateException;

  public static void main(String[] arguments) throws Exception {
    @OnType List<Item> items = new @OnType ArrayList<>(List.of(new Item()));
    System.out.println(new Box(items, 1) + " " + lib + " " + NAME.trim());
    System.out.println(Class.forName("lib.sub.Item") + " " + Class.forName("[Llib.sub.Item;").getSimpleName());
    System.out.println(Shelf.class.getDeclaredField("part").getGenericType());
    System.out.println(Arrays.toString(Shelf.class.getTypeParameters()[0].getBounds()));
    System.out.println(Shelf.class.getAnnotation(Tag.class).types()[2]);
    System.out.println(new String(Shelf.class.getResourceAsStream("/lib/sub/data.txt").readAllBytes()));
    System.out.println(ServiceLoader.load(Item.class).findFirst().get().getClass());

    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new ObjectOutputStream(bytes).writeObject((Function<Item, String> & Serializable) Item::toString);
    Object lambda = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    System.out.println(lambda instanceof Function);
  }
}
